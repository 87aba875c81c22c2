package dev.weir.spark.report

import dev.weir.spark.WeirException
import dev.weir.spark.table.Binding

/** What a statement would come to, found without writing: for `WEIR CHECK` and observe mode. */
final case class Preview(
    operation: String,
    binding: Option[Binding],
    outcome: Option[Outcome],
    refusal: Option[WeirException]) {

  def wouldCommit: Boolean = refusal.isEmpty && outcome.forall(_.rejection.isEmpty)

  def broken: Seq[Broken] = refusal.toSeq.flatMap(Broken.by) ++ outcome.toSeq.flatMap(_.broken)

  def message: String = {
    val rejected =
      for (verdicts <- outcome; rejection <- verdicts.rejection)
        yield verdicts.explain(operation, rejection)
    refusal
      .map(_.getMessage)
      .orElse(rejected)
      .fold(s"It would commit, with ${Broken.rows(outcome.fold(0L)(_.rowsHeld))} quarantined.")(
        "It would fail: " + _)
  }
}
