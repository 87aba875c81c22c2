package dev.weir.spark.stage

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan

/** Staged rows with their final verdicts, and the thresholds that they did not meet. */
final case class Judged(stager: Stager, staged: Staged, breaches: Seq[Breach])

object Judged {

  /** Applies every rule that staging could not. `target` is read only if a rule needs it. */
  def apply(stager: Stager, staged: Staged, target: => LogicalPlan, isWholeWrite: Boolean): Judged =
    if (stager.writes.isEmpty) Judged(stager, staged, Nil)
    else {
      lazy val targetRows = target
      val settled = stager.settle(staged, targetRows)
      val judged =
        if (settled.tally.rows == 0) settled else new KeyRules(stager, targetRows).judge(settled)
      Judged(stager, judged, new Measures(stager, judged, targetRows).breaches(isWholeWrite))
    }
}
