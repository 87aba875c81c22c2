package dev.weir.spark.report

import java.sql.Timestamp
import java.time.Instant

import com.fasterxml.jackson.databind.node.ObjectNode
import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.types.StructType

import dev.weir.spark.{Log, WeirException}
import dev.weir.spark.kernel.{Action, Rule}
import dev.weir.spark.table.GovernedTable

/** A rule that a write broke. `rows` is None where it was not rows that were counted. */
final case class Broken(rule: Rule, rows: Option[Long]) {
  def column: String = Some(rule.column).filter(_.nonEmpty).orNull
  def toRow: Row = Row(rule.name, column, rows.map(Long.box).orNull, rule.action.name)

  def describe: String = (rule.kind, rows) match {
    case (measure: Rule.Measure, _) =>
      s"${rule.label}: ${rows.fold("the result")(n => s"a count of $n")} is not ${measure.threshold}"
    case (Rule.Refusal, _) => rule.label
    case (_, count) => s"${rule.label}: ${Broken.rows(count.getOrElse(0))}"
  }
}

object Broken {

  /** A refusal of the statement, in the same form. */
  def by(refusal: WeirException): Seq[Broken] = {
    val causes =
      if (refusal.mismatches.isEmpty) Seq(refusal.kind.name -> "")
      else refusal.mismatches.map(m => m.rule -> m.column)
    causes.map { case (name, column) =>
      Broken(Rule(name, column, Action.Reject, Rule.Refusal), None)
    }
  }

  def rows(count: Long): String = if (count == 1) "1 row" else s"$count rows"
}

/** What became of one write. The audit row, the log line and the alerts all say this. */
final case class AuditRecord(
    writeId: String,
    table: String,
    operation: String,
    contract: String,
    contractVersion: Option[String],
    deltaVersion: Option[Long],
    user: String,
    startedAt: Instant,
    durationMs: Long,
    outcome: String,
    rowsChecked: Long,
    rowsFailed: Long,
    broken: Seq[Broken],
    message: Option[String]) {

  def toRow: Row = Row(
    writeId,
    table,
    operation,
    contract,
    contractVersion.orNull,
    deltaVersion.map(Long.box).orNull,
    user,
    Timestamp.from(startedAt),
    durationMs,
    outcome,
    rowsChecked,
    rowsFailed,
    broken.map(_.toRow),
    message.orNull
  )

  def toJson: ObjectNode = {
    val json = Log
      .event("write")
      .put("write_id", writeId)
      .put("table", table)
      .put("operation", operation)
      .put("contract", contract)
      .put("contract_version", contractVersion.orNull)
      .put("delta_version", deltaVersion.map(Long.box).orNull)
      .put("user", user)
      .put("started_at", startedAt.toString)
      .put("duration_ms", durationMs)
      .put("outcome", outcome)
      .put("rows_checked", rowsChecked)
      .put("rows_failed", rowsFailed)
      .put("message", message.orNull)
    val rules = json.putArray("rules")
    broken.foreach { b =>
      rules
        .addObject()
        .put("rule", b.rule.name)
        .put("column", b.column)
        .put("failed", b.rows.map(Long.box).orNull)
        .put("action", b.rule.action.name)
    }
    json
  }

}

object Audit {
  val Schema: StructType = StructType.fromDDL(
    "write_id STRING, `table` STRING, operation STRING, contract STRING, contract_version STRING, " +
      "delta_version BIGINT, `user` STRING, started_at TIMESTAMP, duration_ms BIGINT, outcome STRING, " +
      "rows_checked BIGINT, rows_failed BIGINT, " +
      "rules ARRAY<STRUCT<rule: STRING, `column`: STRING, failed: BIGINT, action: STRING>>, message STRING")

  def of(spark: SparkSession, owner: GovernedTable): SideTable =
    new SideTable(spark, owner, GovernedTable.AuditProperty, "_audit", Schema)

  def append(spark: SparkSession, owner: GovernedTable, record: AuditRecord): Unit = {
    val table = of(spark, owner)
    table.commit(table.writeRow(_, record.toRow))
  }
}
