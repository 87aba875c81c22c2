package dev.weir.spark.report

import dev.weir.spark.kernel.{Action, Rule}
import dev.weir.spark.stage.Judged
import dev.weir.spark.table.Binding

/** Why a write may not go ahead, and the rules whose rows show it. */
final case class Rejection(reason: String, rules: Set[Int])

/**
 * Some of a write's judged rows.
 *
 * @param cannotQuarantine
 *   why a row that breaks this rule cannot be left out of the write, if so
 */
final case class Part(judged: Judged, cannotQuarantine: Rule => Option[String] = _ => None)

/** What the contract makes of a write's verdicts. */
final class Outcome(binding: Binding, val parts: Seq[Part]) {
  private val rules = binding.contract.rules
  private val tallies = parts.map(_.judged.staged.tally)

  val rowsChecked: Long = tallies.map(_.rows).sum
  val rowsFailed: Long = tallies.map(_.failed).sum
  val rowsHeld: Long = tallies.map(_.held).sum

  private val brokenByIndex: Seq[(Int, Broken)] = {
    val byRows = rules.indices
      .filter(rules(_).kind.isInstanceOf[Rule.PerRow])
      .map(i => i -> tallies.map(_.byRule(i)).sum)
      .collect {
        case (i, count) if count > 0 => i -> Broken(rules(i), Some(count))
      }
    byRows ++ parts
      .flatMap(_.judged.breaches)
      .map(breach => breach.rule -> Broken(rules(breach.rule), breach.rows))
  }

  def broken: Seq[Broken] = brokenByIndex.map(_._2)

  lazy val rejection: Option[Rejection] = byRule.orElse(byQuarantine).orElse(byShare)

  /** What a rejection says. It names rules, columns and counts, never a value. */
  def explain(operation: String, rejection: Rejection): String =
    s"The contract ${binding.contract.label} rejected the $operation on ${binding.table.name}: " +
      s"$rowsFailed of ${Broken.rows(rowsChecked)} failed.${rejection.reason}" +
      broken.map(b => s"\n  ${b.describe} (${b.rule.action.name})").mkString

  private def byRule: Option[Rejection] =
    Some(brokenByIndex.collect { case (i, b) if b.rule.action == Action.Reject => i }.toSet)
      .filter(_.nonEmpty)
      .map(Rejection("", _))

  private def byQuarantine: Option[Rejection] = {
    val stuck = for {
      part <- parts
      (i, b) <- brokenByIndex
      if b.rule.action == Action.Quarantine && part.judged.staged.tally.byRule(i) > 0
      why <- part.cannotQuarantine(b.rule)
    } yield (why, i)
    stuck.headOption.map { case (why, _) =>
      Rejection(s" The rows cannot be quarantined: $why.", stuck.map(_._2).toSet)
    }
  }

  /**
   * A rule that was made a warning does not count, unless warnings are all that the contract gives.
   */
  private def byShare: Option[Rejection] = {
    val onlyWarns = binding.contract.onFail == Action.Warn
    val failed = if (onlyWarns) rowsFailed else rowsHeld
    if (failed == 0 || !binding.kernel.use(_.tooManyFailed(failed, rowsChecked))) None
    else {
      val counted = brokenByIndex.collect {
        case (i, b) if onlyWarns || b.rule.action != Action.Warn => i
      }
      Some(Rejection(" That is above maxFailedPercent.", counted.toSet))
    }
  }
}
