package dev.weir.spark.stage

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.catalyst.expressions.{Alias, AttributeSet, Expression}
import org.apache.spark.sql.catalyst.plans.logical.{LocalRelation, LogicalPlan, Project}
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.plan.{Route, Scope, WritePlanner}
import dev.weir.spark.table.Binding

/**
 * Rows that are judged without a target: each row of the planner's source makes one of the table.
 *
 * @param values
 *   an expression for each of the table's columns
 * @param read
 *   the source's columns that the statement reads
 */
final class NewRows(planner: WritePlanner, values: Seq[Expression], read: AttributeSet) {
  private val scope = planner.scope
  private val spark = scope.binding.spark
  private val route = Route(None, planner.add(values))
  private val stager =
    new Stager(scope, planner.writes, new Routing(scope, None, Nil, Seq(route)), read)

  def tokenizes: Boolean = scope.tokenColumns.nonEmpty

  def judge(attempt: Int, keep: RDD[_] => Unit, isWholeWrite: Boolean = true): Judged = {
    val (staged, _) = stager.stage(scope.source.get, Checkpoints.storage(spark, attempt), keep)
    Judged(stager, staged, LocalRelation(Nil), isWholeWrite)
  }

  /** These columns of the rows that passed, as the table is to store them. */
  def passed(judged: Judged, columns: Seq[Int]): DataFrame = {
    val schema = scope.binding.contract.schema
    val stored = columns.map(i => Alias(planner.writes.head.stored(i), schema(i).name)())
    Shim.frame(spark, Project(stored, judged.staged.passed(judged.staged.tally.bytes + 1)))
  }
}

object NewRows {

  /** For `rows` that have the table's columns already. */
  def asTheyAre(binding: Binding, rows: LogicalPlan): NewRows =
    new NewRows(new WritePlanner(new Scope(binding, Some(rows), Nil)), rows.output, rows.outputSet)
}
