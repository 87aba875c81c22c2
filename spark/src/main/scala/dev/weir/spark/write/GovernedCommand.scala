package dev.weir.spark.write

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.execution.command.{LeafRunnableCommand, RunnableCommand}
import org.apache.spark.sql.execution.metric.SQLMetric

import dev.weir.spark.WeirException
import dev.weir.spark.report.WriteMetrics
import dev.weir.spark.table.Seal

/** Stands in for one of Delta's commands in the physical plan. Only `run` has side effects. */
final case class GovernedCommand(
    statement: Statement,
    override val output: Seq[Attribute],
    deltaMetrics: Map[String, SQLMetric])
    extends LeafRunnableCommand {
  private lazy val weirMetrics = new WriteMetrics(statement.spark.sparkContext)

  override lazy val metrics: Map[String, SQLMetric] = deltaMetrics ++ weirMetrics.byName

  override def nodeName: String = s"WeirGoverned ${statement.operation}"

  /** What EXPLAIN shows. It leaves out the statement's expressions, whose literals may be clear. */
  override def argString(maxFields: Int): String = summary

  override def run(spark: SparkSession): Seq[Row] = statement.run(weirMetrics)

  private lazy val summary: String = {
    val table = statement.table
    try {
      val contract = statement.loaded.contract
      val protections =
        for (input <- contract.inputs; protection <- input.protection)
          yield s"${input.name}: ${protection.method}${protection.key.fold("")(key =>
              s" with key $key")}"
      val state = if (table.observes) "observed" else if (table.isSealed) "sealed" else "not sealed"
      s"${table.name} ($state), contract ${contract.label}, onFail ${contract.onFail.name}, " +
        s"${contract.ownRules.size} rules, protects [${protections.mkString(", ")}]"
    } catch { case error: WeirException => s"${table.name}, ${error.getMessage}" }
  }
}

/** Lets a command that only moves stored rows between files past the seal. */
final case class PermittedCommand(command: RunnableCommand) extends LeafRunnableCommand {
  override def output: Seq[Attribute] = command.output
  override lazy val metrics: Map[String, SQLMetric] = command.metrics
  override def nodeName: String = command.nodeName
  override def argString(maxFields: Int): String = command.argString(maxFields)
  override def run(spark: SparkSession): Seq[Row] = Seal.permitting(command.run(spark))
}
