package dev.weir.spark.stage

import java.util.UUID

import org.apache.spark.sql.AnalysisException
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan
import org.apache.spark.sql.functions.{col, count, count_distinct, lit}
import org.apache.spark.sql.types.{BooleanType, NumericType}
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.kernel.{Rule, Step}

/** A threshold that the write did not meet. `rows` is the count that was measured, if it is one. */
final case class Breach(rule: Int, rows: Option[Long])

/** Thresholds: Spark measures the write, and the kernel judges the number. */
private[stage] final class Measures(stager: Stager, staged: Staged, target: => LogicalPlan) {
  private val binding = stager.scope.binding
  private val contract = binding.contract
  private val written = new WrittenRows(stager, staged, target)

  /**
   * @param isWholeWrite
   *   false for a side of a statement, of which size and SQL rules say nothing
   */
  def breaches(isWholeWrite: Boolean): Seq[Breach] =
    contract.rulesOf { case measure: Rule.Measure => measure }.flatMap { case (measure, rule) =>
      def judged(measured: String, rows: Option[Long]) =
        if (binding.kernel.use(_.holds(rule, measured, staged.tally.written))) None
        else Some(Breach(rule, rows))
      def counted(rows: Long) = judged(rows.toString, Some(rows))
      measure match {
        case _: Rule.Tally => counted(staged.tally.byRule(rule))
        case Rule.Duplicates(paths, _) => counted(duplicates(paths))
        case _: Rule.RowCount if isWholeWrite => counted(staged.tally.written)
        // The answer could be a protected value, so it is not reported.
        case Rule.Query(sql, _) if isWholeWrite => answer(sql, rule).flatMap(judged(_, None))
        case _ => None
      }
    }

  /** The rows beyond the first of each key. */
  private def duplicates(paths: Seq[Step.Path]): Long = {
    val keys = paths.indices.map(i => col(s"key$i"))
    val rows = written.keys(paths, new KeyRules(stager, target).comparable(paths))
    rows.agg(count(lit(1)) - count_distinct(keys.head, keys.tail: _*)).head().getLong(0)
  }

  /** None if the query answers NULL, as an average of no rows does. */
  private def answer(sql: String, rule: Int): Option[String] = {
    def invalid(why: String) = binding.cannotRun(rule, why)
    val spark = binding.spark
    val view = s"weir_write_${UUID.randomUUID.toString.replace("-", "")}"
    val names = contract.schema.fieldNames.toSeq ++ contract.absentColumns
    val rows = written.select(names)(_.clear ++ contract.absentColumns.map(_ => Literal(null)))
    Shim
      .frame(spark, rows)
      .drop(staged.layout.id.name, staged.layout.held.name)
      .createTempView(view)
    try {
      val query =
        Shim.frame(spark, spark.sessionState.sqlParser.parseQuery(sql.replace("{object}", view)))
      (query.schema.map(_.dataType), query.take(2).toSeq.map(_.get(0))) match {
        case (Seq(_: NumericType), Seq(number)) => Option(number).map(_.toString)
        case (Seq(BooleanType), Seq(truth)) =>
          Option(truth).map(value => if (value == true) "1" else "0")
        case _ => throw invalid("its query must return one number or boolean.")
      }
    } catch {
      case error: AnalysisException => throw invalid(error.getSimpleMessage)
    } finally spark.sessionState.catalog.dropTempView(view)
  }
}
