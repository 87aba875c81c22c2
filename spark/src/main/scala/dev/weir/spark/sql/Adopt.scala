package dev.weir.spark.sql

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.{Alias, AttributeSet}
import org.apache.spark.sql.catalyst.plans.logical.{LocalRelation, Project}
import org.apache.spark.sql.delta.{DeltaLog, OptimisticTransaction}
import org.apache.spark.sql.delta.actions.Metadata
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.ErrorClass
import dev.weir.spark.plan.{Route, Scope, WritePlanner}
import dev.weir.spark.report.{Enforcement, Outcome, Part, WriteMetrics}
import dev.weir.spark.stage.{Checkpoints, Judged, Routing, Stager}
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
    val (spark, table) = (binding.spark, binding.table)
    val files = txn.filterFiles()
    txn.readWholeTable()
    val stored =
      new StoredRows(binding, if (files.isEmpty) None else Some(table.rowsIn(files)), oldKeys)
    val source = stored.forRetokenizing

    val planner = new WritePlanner(new Scope(binding, Some(source), Nil))
    val routing =
      new Routing(planner.scope, None, Nil, Seq(Route(None, planner.add(source.output))))
    val stager = new Stager(planner.scope, planner.writes, routing, AttributeSet(source.output))
    val (staged, _) = stager.stage(source, Checkpoints.storage(spark, attempt), keep)
    val judged = Judged(stager, staged, LocalRelation(Nil), isWholeWrite = files.nonEmpty)
    val outcome = new Outcome(binding, Seq(Part(judged)))

    val changesTokens = stored.changesTokens || planner.scope.tokenColumns.nonEmpty
    val rewrites = files.nonEmpty && (changesTokens || outcome.rowsHeld > 0)
    if (rewrites) DeltaLog.assertRemovable(txn.snapshot)
    enforcement.enforce(outcome)

    txn.updateMetadata(adopted(binding))
    val actions =
      if (!rewrites) Nil
      else {
        val columns = planner.writes.head.stored.zip(source.output).map { case (value, column) =>
          Alias(value, column.name)()
        }
        txn.writeFiles(
          Shim.frame(
            spark,
            Project(columns, judged.staged.passed(judged.staged.tally.bytes + 1)))) ++ files.map(
          _.remove)
      }
    val version = txn.commit(actions, new WeirOperation("WEIR ADOPT", Map("contract" -> contract)))
    val vacuum =
      if (rewrites && changesTokens)
        Vacuum.advice(table.sql, table.log.update(), "the values as they were")
      else null
    Row(version, outcome.rowsChecked, outcome.rowsHeld, rewrites, seals, vacuum)
  }

  private def adopted(binding: Binding): Metadata = {
    val metadata = binding.table.metadata
    val replaced = Seq(GovernedTable.ContractProperty, GovernedTable.ModeProperty)
    val kept = metadata.configuration.filter { case (key, _) =>
      !replaced.exists(_.equalsIgnoreCase(key))
    }
    metadata.copy(
      schemaString = Stamps.applied(metadata.schema, binding.stamps).json,
      configuration =
        kept + (GovernedTable.ContractProperty -> contract) ++ Some(Seal.Property).filter(_ =>
          seals)
    )
  }
}
