package dev.weir.spark.write

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.{AttributeSet, Expression}
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.delta.commands.DeleteCommand

import dev.weir.spark.plan.{Assignments, Comparisons, Paths, Scope}
import dev.weir.spark.report.{Enforcement, Outcome}
import dev.weir.spark.table.{Binding, GovernedTable, Stamping, Stamps}

/** A DELETE. It writes no new value, but its condition must find tokens by their clear values. */
final class Delete(
    session: SparkSession,
    governed: GovernedTable,
    delete: DeleteCommand,
    val operation: String = "DELETE")
    extends Statement(session, governed) {

  override protected def runPlain(): Seq[Row] = delete.run(spark)

  override protected def assignments: Assignments =
    Assignments(conditions = delete.condition.toSeq)

  /** Otherwise it needs no key, so that a retention job can do without them. */
  override protected def needsTokens(binding: Binding): Boolean = {
    val columns =
      binding.contract.protectedColumns ++ Stamps.of(table.metadata.schema).keys.map(Paths.ordinal)
    val read = AttributeSet(delete.condition.toSeq)
    columns.exists(delete.target.output.lift(_).exists(read.contains))
  }

  /** The condition, for rows as they are stored. */
  def condition(binding: Binding): Option[Expression] =
    if (!needsTokens(binding)) delete.condition
    else
      delete.condition.map(new Comparisons(new Scope(binding, None, delete.target.output)).rewrite)

  override protected def plan(binding: Binding): Planned = new Planned {
    private val rewritten = delete.copy(condition = condition(binding))

    override def judge(): Option[Outcome] = None

    override def write(enforcement: Enforcement): Seq[Row] = {
      def join(txn: OptimisticTransaction): Unit = {
        if (needsTokens(binding)) new Stamping(binding).requireCurrent(txn)
        enforcement.watch(txn)
      }
      TransactionWatch(table, join)(rewritten.run(spark))
    }
  }
}
