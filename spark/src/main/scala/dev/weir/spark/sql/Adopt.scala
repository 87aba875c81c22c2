package dev.weir.spark.sql

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.delta.{DeltaLog, OptimisticTransaction}
import org.apache.spark.sql.delta.actions.Metadata

import dev.weir.spark.ErrorClass
import dev.weir.spark.report.{Enforcement, Outcome, Part, WriteMetrics}
import dev.weir.spark.stage.{Checkpoints, NewRows}
import dev.weir.spark.table.{Binding, GovernedTable, Seal, Stamps, WeirOperation}

/**
 * `WEIR ADOPT`: checks and tokenizes a table's rows, names the contract and seals it, in one
 * commit.
 */
final class Adopt(name: String, contract: String, oldKeys: Seq[String], seals: Boolean)
    extends Task {
  override def columns: String =
    "version BIGINT, rows_checked BIGINT, rows_quarantined BIGINT, rewritten BOOLEAN, sealed BOOLEAN, vacuum STRING"

  override def run(spark: SparkSession): Seq[Row] = {
    val (log, catalogTable) = Task.delta(spark, name)
    val table = new GovernedTable(log.update(), catalogTable, Some(contract))
    val enforcement =
      new Enforcement(spark, table, "ADOPT", None, new WriteMetrics(spark.sparkContext))
    val result = enforcement.run {
      val binding = enforcement.under(new Binding(spark, table, table.metadata.schema))
      binding.requireFit(Nil)
      if (table.isSealed && !seals)
        throw binding.refuse(
          ErrorClass.InvalidCommand,
          "It is sealed, and only WEIR RELEASE unseals it.")
      Seal.permitting(Checkpoints.retrying(spark) { (attempt, keep) =>
        val txn = log.startTransaction(catalogTable, Some(table.snapshot))
        enforcement.watch(txn)
        adopt(binding, txn, enforcement, attempt, keep)
      })
    }
    spark.catalog.refreshByPath(table.log.dataPath.toString)
    Seq(result)
  }

  private def adopt(
      binding: Binding,
      txn: OptimisticTransaction,
      enforcement: Enforcement,
      attempt: Int,
      keep: RDD[_] => Unit): Row = {
    val table = binding.table
    val files = txn.filterFiles()
    txn.readWholeTable()
    val stored =
      new StoredRows(binding, if (files.isEmpty) None else Some(table.rowsIn(files)), oldKeys)
    val rows = NewRows.asTheyAre(binding, stored.forRetokenizing)
    val judged = rows.judge(attempt, keep, isWholeWrite = files.nonEmpty)
    val outcome = new Outcome(binding, Seq(Part(judged)))

    val changesTokens = stored.changesTokens || rows.tokenizes
    val rewrites = files.nonEmpty && (changesTokens || outcome.rowsHeld > 0)
    if (rewrites) DeltaLog.assertRemovable(txn.snapshot)
    enforcement.enforce(outcome)

    txn.updateMetadata(adopted(binding))
    val actions =
      if (!rewrites) Nil
      else txn.writeFiles(rows.passed(judged, table.metadata.schema.indices)) ++ files.map(_.remove)
    val version = txn.commit(actions, new WeirOperation("WEIR ADOPT", Map("contract" -> contract)))
    val vacuum =
      if (rewrites && changesTokens)
        Vacuum.advice(table.sql, table.log.update(), "the values as they were")
      else null
    Row(version, outcome.rowsChecked, outcome.rowsHeld, rewrites, seals, vacuum)
  }

  private def adopted(binding: Binding): Metadata = {
    val metadata = binding.table.metadata
    val kept =
      binding.table.propertiesWithout(GovernedTable.ContractProperty, GovernedTable.ModeProperty)
    metadata.copy(
      schemaString = Stamps.applied(metadata.schema, binding.stamps).json,
      configuration =
        kept + (GovernedTable.ContractProperty -> contract) ++ Some(Seal.Property).filter(_ =>
          seals)
    )
  }
}
