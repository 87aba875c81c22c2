package dev.weir.spark.stage

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Alias, Attribute, AttributeSet, Expression}
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Project}
import org.apache.spark.sql.execution.SQLExecution
import org.apache.spark.sql.weir.SparkInternals
import org.apache.spark.storage.StorageLevel

import dev.weir.spark.kernel.Rule
import dev.weir.spark.plan.{Scope, Write}

/**
 * Evaluates a write's driving rows once, and gives each its verdict on the rules about single rows.
 *
 * @param read
 *   the driving rows' columns that the statement reads
 * @param keys
 *   the clear values, by column, that tell which row an update was meant for
 */
final class Stager(
    val scope: Scope,
    val writes: IndexedSeq[Write],
    val routing: Routing,
    read: AttributeSet,
    val keys: Map[Int, Expression] = Map.empty) {
  private val binding = scope.binding
  private val spark = binding.spark
  private val contract = binding.contract

  /** The driving rows' own columns. Quarantine seals all of them, if it can. */
  def ownColumns: Seq[Attribute] = {
    val all = scope.source.fold(scope.target)(_.output).distinct
    if (binding.canSeal) all
    else all.filter(column => read.contains(column) || scope.source.isEmpty)
  }

  lazy val layout: Layout =
    new Layout(ownColumns ++ scope.early.output, scope.tokenColumns.map(_.token))

  /**
   * One job, which also counts. `keep` is given the checkpoint before it fills, and must release
   * it. Also returns Spark's estimate of the rows' size, by which Delta would have planned its
   * joins.
   */
  def stage(rows: LogicalPlan, storage: StorageLevel, keep: RDD[_] => Unit): (Staged, BigInt) = {
    val query = spark.sessionState.executePlan(Project(layout.input, scope.early.over(rows)))
    val verdicts = new Verdicts(contract)
    SQLExecution.withNewExecutionId(query, Some("Weir: check and tokenize")) {
      val checkpoint = query.toRdd.mapPartitions(packer.pack _).setName("weirStagedRows")
      keep(checkpoint.persist(storage).localCheckpoint())

      val tally = new Tally(verdicts)
      val tasks = new Array[Long](checkpoint.getNumPartitions)
      spark.sparkContext.runJob(
        checkpoint,
        Stager.summarize(verdicts),
        (partition: Int, summary: (Long, Tally)) => {
          tasks(partition) = summary._1
          tally.add(summary._2): Unit
        })
      val staged = new Staged(spark, layout, verdicts, Stager.asCounted(checkpoint, tasks), tally)
      (staged, query.optimizedPlan.stats.sizeInBytes)
    }
  }

  /** Joins the rows whose verdict depends on the target, if there are any, and judges them. */
  def settle(staged: Staged, target: => LogicalPlan): Staged =
    if (staged.tally.unsettled == 0) staged
    else {
      val rows =
        staged.select(staged.tally.unsettled)((batch, i) => batch.write(i) == Write.Unknown)
      val few = rows.stats.sizeInBytes <= spark.sessionState.conf.autoBroadcastJoinThreshold
      val (pairs, write) = routing.pairs(rows, target, few)
      val checked = writes
        .flatMap(w => w.checks.map(_.columns) ++ w.flags.map(f => Seq(f.raised)))
        .filter(isLate)
        .flatten
        .distinct
      val plan = Project(
        Seq(layout.id, Alias(write, "write")(), layout.failures) ++ checked,
        scope.late.over(pairs))
      val (inspection, kernel) = (Inspection(contract, writes, plan.output)(isLate), binding.kernel)
      staged.amended(spark.sessionState.executePlan(plan).toRdd.mapPartitions { pairs =>
        Stager.judge(pairs, inspection, new Inspector(inspection, kernel.openForTask()))
      })
    }

  private def isLate(columns: Seq[Attribute]): Boolean = !columns.forall(scope.early.suffice)

  private def packer: Packer = {
    def ordinal(column: Attribute) = layout.input.indexWhere(_.exprId == column.exprId)
    new Packer(
      binding.kernel,
      layout.input.map(_.dataType).toArray,
      Inspection(contract, writes, layout.input)(!isLate(_)),
      scope.tokenColumns.map(column => ordinal(column.clear) -> column.inputs).toArray,
      (ordinal(routing.columns._1), ordinal(routing.columns._2)),
      writes.map(w => isLate(w.checks.flatMap(_.columns) ++ w.flags.map(_.raised))).toArray,
      contract.rulesOf {
        case _: Rule.Tally | _: Rule.RowCount | _: Rule.Duplicates | _: Rule.Query => ()
      }.nonEmpty
    )
  }
}

private object Stager {

  private def summarize(verdicts: Verdicts): Iterator[Batch] => (Long, Tally) =
    _.foldLeft((-1L, new Tally(verdicts))) { case ((_, tally), batch) =>
      (batch.task, tally.add(batch))
    }

  /**
   * Spark evaluates a partition again if its block is lost while the checkpoint fills, and the
   * source may answer differently. Rows that were not the ones counted are as good as lost.
   */
  private def asCounted(checkpoint: RDD[Batch], tasks: Array[Long]): RDD[Batch] = {
    val id = checkpoint.id
    checkpoint.mapPartitionsWithIndex { (partition, batches) =>
      val rest = batches.buffered
      if (rest.headOption.fold(-1L)(_.task) != tasks(partition))
        throw SparkInternals.lostCheckpointBlock(id, partition)
      rest
    }
  }

  /** Each of `pairs` starts with the row's id, its write and its early codes. */
  private def judge(
      pairs: Iterator[InternalRow],
      inspection: Inspection,
      inspector: Inspector): Iterator[(Long, Finding)] =
    pairs
      .map { pair =>
        inspector.add(pair)
        (
          pair.getLong(0),
          pair.getInt(1),
          if (pair.isNullAt(2)) Array.emptyIntArray else pair.getArray(2).toIntArray())
      }
      .grouped(Batch.MaxRows)
      .flatMap(_.zip(inspector.take()).map { case ((id, write, early), late) =>
        val rules = inspection.rulesOf(write, if (late == null) early else early ++ late)
        id -> Finding(write, if (rules == null) Array.emptyIntArray else rules)
      })
}
