package dev.weir.spark.sql

import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.catalyst.plans.logical.Filter
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.delta.commands.DeleteCommand
import org.apache.spark.sql.functions.{col, expr}
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.ErrorClass
import dev.weir.spark.report.{Housekeeping, WriteMetrics}
import dev.weir.spark.sql.QuarantinedRows.Id
import dev.weir.spark.table.Binding
import dev.weir.spark.write.Delete

/**
 * `WEIR FORGET`: erases the rows that a condition on clear values picks, from the table and its
 * quarantine. The quarantine goes first: its rows are also found through the table's, so a second
 * run can finish what a first began.
 */
final class Forget(name: String, where: String) extends Task {
  override def columns: String =
    "rows_deleted BIGINT, quarantined_rows_deleted BIGINT, vacuum STRING"

  override def run(session: SparkSession): Seq[Row] = Housekeeping.in(session) { spark =>
    val table = Task.governed(spark, name)
    val binding = new Binding(spark, table, table.metadata.schema, withTokens = !table.observes)
    val command = Task.planOf(spark, s"DELETE FROM ${table.sql} WHERE $where") match {
      case plan: DeleteCommand if plan.condition.exists(_.references.nonEmpty) => plan
      case _ =>
        throw ErrorClass.InvalidCommand("WEIR FORGET needs a condition on the table's columns.")
    }
    val delete = new Delete(spark, table, command, "FORGET")
    val stored = Shim.frame(spark, Filter(delete.condition(binding).get, command.target))

    val quarantine = new QuarantinedRows(spark, binding)
    val quarantined =
      if (quarantine.table.exists) quarantine.remove(theirs(spark, binding, quarantine, stored))
      else 0L
    val deleted = delete.run(new WriteMetrics(spark.sparkContext)).head.getLong(0)

    val inTable = Vacuum.advice(table.sql, table.log.update(), "these rows")
    val inQuarantine =
      if (!quarantine.table.exists) ""
      else " " + Vacuum.advice(quarantine.table.sql, quarantine.table.snapshot, "them")
    Seq(Row(deleted, quarantined, inTable + inQuarantine))
  }

  /** The quarantined rows that meet the condition, or share a primary key with a row that does. */
  private def theirs(
      spark: SparkSession,
      binding: Binding,
      quarantine: QuarantinedRows,
      stored: DataFrame): DataFrame = {
    val candidates = quarantine.table
      .allRows(spark)
      .where(expr(quarantine.table.aboutOwner) || col("contract") === binding.contract.id)
    val rows = quarantine
      .decoded(candidates, fromSource = true)
      .as(binding.table.catalogTable.fold("t")(_.identifier.table))
    val named = rows.where(where)
    val key = binding.contract.primaryKey.map(binding.contract.schema(_).name)
    def sharing(others: DataFrame, sameKey: String) =
      rows.as("replayed").join(others.as("stored"), expr(sameKey), "left_semi")
    val related =
      if (key.isEmpty) Nil
      else
        Seq(
          sharing(stored, QuarantinedRows.sameKey(binding)),
          sharing(
            named,
            key
              .map(quoteIdentifier)
              .map(column => s"stored.$column = replayed.$column")
              .mkString(" AND "))
        )
    (named +: related).map(_.select(Id)).reduce(_.union(_))
  }
}
