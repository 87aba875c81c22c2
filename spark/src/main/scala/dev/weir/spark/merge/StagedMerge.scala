package dev.weir.spark.merge

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.expressions.Literal.TrueLiteral
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.delta.commands.MergeIntoCommand
import org.apache.spark.sql.delta.commands.merge.MergeIntoMaterializeSource.MergeSource
import org.apache.spark.sql.delta.commands.merge.MergeIntoMaterializeSourceReason
import org.apache.spark.sql.delta.commands.merge.MergeIntoMaterializeSourceReason.MATERIALIZE_ALL
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.weir.{Shim, SparkInternals}

import dev.weir.spark.report.Enforcement
import dev.weir.spark.stage.Checkpoints
import dev.weir.spark.table.Stamping

/**
 * Delta's merge, with Weir's staging in place of its own source materialization.
 *
 * Staging then runs inside Delta's transaction and its retry loop: a replayed merge is skipped
 * whole, a change of contract fails the commit, and lost blocks are staged again. This class never
 * enters a plan, where Spark would copy it as its parent class.
 */
private[merge] final class StagedMerge(
    @transient private val plan: MergePlan,
    @transient private val stamping: Stamping,
    @transient private val enforcement: Enforcement)
    extends MergeIntoCommand(
      plan.merge.source,
      plan.merge.target,
      plan.merge.catalogTable,
      plan.merge.targetFileIndex,
      plan.condition,
      plan.matched,
      plan.notMatched,
      plan.notMatchedBySource,
      plan.merge.migratedSchema,
      plan.merge.trackHighWaterMarks,
      plan.merge.schemaEvolutionEnabled
    ) {

  @transient private var staged: MergeSource = _

  override lazy val metrics: Map[String, SQLMetric] = plan.merge.metrics

  override protected def logName: String = classOf[MergeIntoCommand].getName

  override def run(spark: SparkSession): Seq[Row] =
    try super.run(spark)
    finally plan.spared.foreach(_.release())

  override protected def shouldMaterializeSource(
      spark: SparkSession,
      source: LogicalPlan,
      isInsertOnly: Boolean): (Boolean, MergeIntoMaterializeSourceReason.Value) =
    (true, MATERIALIZE_ALL)

  override protected def getMergeSource: MergeSource = staged

  override protected def prepareMergeSource(
      spark: SparkSession,
      source: LogicalPlan,
      condition: Expression,
      matchedClauses: Seq[DeltaMergeIntoMatchedClause],
      notMatchedClauses: Seq[DeltaMergeIntoNotMatchedClause],
      isInsertOnly: Boolean): Unit =
    recordMergeOperation(
      "materializeSource",
      "MERGE operation - Weir checks the source",
      "materializeSourceTimeMs") {
      val txn = OptimisticTransaction.getActive().get
      stamping.requireCurrent(txn)
      stamping.stamp(txn)
      enforcement.watch(txn)
      lazy val targetRows = {
        val filters =
          if (notMatchedBySourceClauses.isEmpty) getTargetOnlyPredicates(spark)
          else Seq(TrueLiteral)
        buildTargetPlanWithFiles(spark, txn, txn.filterFiles(filters), Nil)
      }

      // Delta releases this checkpoint, and retries when one of its blocks is lost. It reads no row of it.
      val keep = (rows: RDD[_]) => materializedSourceRDD = Some(rows.asInstanceOf[RDD[InternalRow]])
      val judge = new MergeJudge(plan, targetRows, Checkpoints.storage(spark, attempt))
      val (judged, estimate) = judge.source(keep)
      Checkpoints.releasing(keepForNow => enforcement.enforce(judge.outcome(judged, keepForNow)))
      plan.spared.foreach(_.fill(spark, judge.sparedRows(judged)))

      val passed = SparkInternals
        .hintsOf(source)
        .foldRight(judged.staged.passed(estimate))((hint, rows) => ResolvedHint(rows, hint))
      staged = MergeSource(Shim.frame(spark, passed), isMaterialized = true, MATERIALIZE_ALL)
    }
}
