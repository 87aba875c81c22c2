package dev.weir.spark.sql

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.catalog.CatalogTable
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeReference}
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan
import org.apache.spark.sql.delta.DeltaLog
import org.apache.spark.sql.execution.CommandExecutionMode
import org.apache.spark.sql.execution.command.LeafRunnableCommand
import org.apache.spark.sql.types.StructType

import dev.weir.spark.ErrorClass
import dev.weir.spark.table.GovernedTable

/** What a WEIR statement does. */
trait Task {

  /** The columns of its result, as DDL. */
  def columns: String

  def run(spark: SparkSession): Seq[Row]
}

object Task {
  def delta(spark: SparkSession, name: String): (DeltaLog, Option[CatalogTable]) =
    GovernedTable
      .locate(spark, name)
      .getOrElse(throw ErrorClass.InvalidCommand(s"$name is not a Delta table."))

  def governed(spark: SparkSession, name: String): GovernedTable = {
    val (log, catalogTable) = delta(spark, name)
    GovernedTable
      .of(log, catalogTable)
      .getOrElse(
        throw ErrorClass.InvalidCommand(s"$name has no contract. WEIR ADOPT gives it one."))
  }

  /** The plan that Spark would run for `sql`, without running it. */
  def planOf(spark: SparkSession, sql: String): LogicalPlan =
    spark.sessionState
      .executePlan(spark.sessionState.sqlParser.parsePlan(sql), CommandExecutionMode.SKIP)
      .optimizedPlan
}

/** A [[Task]] in a plan. It shows none of the statement's text, which may name a person. */
final case class WeirCommand(task: Task) extends LeafRunnableCommand {
  override val output: Seq[Attribute] =
    StructType.fromDDL(task.columns).map(f => AttributeReference(f.name, f.dataType)())
  override def nodeName: String = s"Weir${task.getClass.getSimpleName}"
  override def argString(maxFields: Int): String = ""
  override def run(spark: SparkSession): Seq[Row] = task.run(spark)
}
