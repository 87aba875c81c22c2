package dev.weir.spark.sql

import org.apache.spark.sql.{Row, SparkSession}

import dev.weir.spark.ErrorClass
import dev.weir.spark.report.{Enforcement, WriteMetrics}
import dev.weir.spark.table.{GovernedTable, Seal, Stamps, WeirOperation}

/**
 * `WEIR RELEASE`: takes the contract and seal off a table, on the record. Its tokens stay tokens.
 */
final class Release(name: String, reason: String) extends Task {
  override def columns: String = "version BIGINT, tokenized_columns ARRAY<STRING>"

  override def run(spark: SparkSession): Seq[Row] = {
    val (log, catalogTable) = Task.delta(spark, name)
    val txn = log.startTransaction(catalogTable, None)
    val table = new GovernedTable(txn.snapshot, catalogTable)
    val metadata = table.metadata
    if (!GovernedTable.isGoverned(metadata) && !table.isSealed)
      throw ErrorClass.InvalidCommand(s"$name has no contract.")

    val kept = table.propertiesWithout(
      GovernedTable.ContractProperty,
      GovernedTable.ModeProperty,
      Seal.Property._1)
    // Audited as a commit, also if the table was only observed.
    val enforcement = new Enforcement(
      spark,
      new GovernedTable(txn.snapshot, catalogTable, Some(table.contractReference)),
      "RELEASE",
      None,
      new WriteMetrics(spark.sparkContext))
    val version = enforcement.run {
      enforcement.annotate(reason)
      enforcement.watch(txn)
      txn.updateMetadata(metadata.copy(configuration = kept))
      txn.commit(
        Nil,
        new WeirOperation(
          "WEIR RELEASE",
          Map("contract" -> table.contractReference, "reason" -> reason)))
    }
    Seq(
      Row(
        version,
        Stamps.of(metadata.schema).keys.map(Stamps.nameOf(metadata.schema, _)).toSeq.sorted))
  }
}
