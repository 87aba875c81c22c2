package dev.weir.spark.sql

import org.apache.spark.sql.{Row, SparkSession}

import dev.weir.spark.{ErrorClass, WeirException}
import dev.weir.spark.report.{Audit, Preview}
import dev.weir.spark.write.{Guards, Statements}

/** `WEIR CHECK`: what a statement would come to. It writes nothing, not even an audit row. */
final class Check(sql: String) extends Task {
  override def columns: String =
    s"would_commit BOOLEAN, rows_checked BIGINT, rows_failed BIGINT, rules ${Audit.Schema("rules").dataType.sql}, message STRING"

  override def run(spark: SparkSession): Seq[Row] = {
    val plan = Task.planOf(spark, sql)
    val preview = plan.flatMap(new Statements(spark).of).headOption.map(_.preview()).getOrElse {
      val refusal =
        try {
          plan.foreach(new Guards(spark).check)
          None
        } catch { case error: WeirException => Some(error) }
      if (refusal.isEmpty)
        throw ErrorClass.InvalidCommand(
          "The statement does not write to a table that has a contract.")
      Preview(plan.nodeName, None, None, refusal)
    }
    val (checked, failed) =
      preview.outcome.fold((0L, 0L))(outcome => (outcome.rowsChecked, outcome.rowsFailed))
    Seq(Row(preview.wouldCommit, checked, failed, preview.broken.map(_.toRow), preview.message))
  }
}
