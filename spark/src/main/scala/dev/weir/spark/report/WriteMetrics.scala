package dev.weir.spark.report

import org.apache.spark.SparkContext
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}

/** Weir's figures in Spark's SQL tab. */
final class WriteMetrics(context: SparkContext) {
  private val checked = SQLMetrics.createMetric(context, "weir: rows checked")
  private val failed = SQLMetrics.createMetric(context, "weir: rows failed")
  private val quarantined = SQLMetrics.createMetric(context, "weir: rows quarantined")

  val byName: Map[String, SQLMetric] =
    Map(
      "weirRowsChecked" -> checked,
      "weirRowsFailed" -> failed,
      "weirRowsQuarantined" -> quarantined)

  def post(record: AuditRecord, rowsQuarantined: Long): Unit = {
    checked.set(record.rowsChecked)
    failed.set(record.rowsFailed)
    quarantined.set(rowsQuarantined)
    val execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY)
    SQLMetrics.postDriverMetricUpdates(context, execution, byName.values.toSeq)
  }
}
