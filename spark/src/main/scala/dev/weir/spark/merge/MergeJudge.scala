package dev.weir.spark.merge

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.plans.{LeftAnti, LeftSemi}
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan
import org.apache.spark.storage.StorageLevel

import dev.weir.spark.report.{Outcome, Part}
import dev.weir.spark.stage.Judged

/** Judges the rows that a MERGE would write. It reads `target` only if a verdict depends on it. */
private[merge] final class MergeJudge(
    plan: MergePlan,
    target: => LogicalPlan,
    storage: StorageLevel) {
  private val routing = plan.sourceStager.routing

  /** Also returns the source's estimated size. */
  def source(keep: RDD[_] => Unit): (Judged, BigInt) = {
    val (staged, estimate) = plan.sourceStager.stage(plan.merge.source, storage, keep)
    (Judged(plan.sourceStager, staged, target, isWholeWrite = true), estimate)
  }

  def outcome(source: Judged, keep: RDD[_] => Unit): Outcome = {
    val sourcePart = Part(
      source,
      rule =>
        if (plan.spared.isEmpty || !plan.judgesJoinKey(rule)) None
        else
          Some(
            "their join key is bad, so NOT MATCHED BY SOURCE might take the rows that they stand for")
    )
    val targetPart = plan.targetStager.map { stager =>
      val unmatched = routing.targetJoin(target, source.staged.all, LeftAnti)
      val (staged, _) = stager.stage(stager.routing.writing(unmatched), storage, keep)
      Part(
        Judged(stager, staged, target, isWholeWrite = false),
        _ => Some("NOT MATCHED BY SOURCE made them, from no source row"))
    }
    new Outcome(plan.binding, sourcePart +: targetPart.toSeq)
  }

  /** The target rows that quarantined rows match, if any were quarantined. */
  def sparedRows(source: Judged): Option[LogicalPlan] =
    Some(source.staged)
      .filter(_.tally.held > 0)
      .map(staged => routing.targetJoin(target, staged.held, LeftSemi))
}
