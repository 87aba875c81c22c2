package dev.weir.spark.stage

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.Literal.TrueLiteral
import org.apache.spark.sql.catalyst.plans.{JoinType, LeftOuter, LeftSemi}
import org.apache.spark.sql.catalyst.plans.logical.{Filter, Join, JoinHint, LogicalPlan, Project}
import org.apache.spark.sql.types.BooleanType

import dev.weir.spark.plan.{Attempt, Parts, Route, Scope, Write}

/**
 * How a statement picks the write for a driving row.
 *
 * @param on
 *   a MERGE's condition. Without one, every row takes the `unmatched` routes.
 */
final class Routing(
    scope: Scope,
    on: Option[Expression],
    matched: Seq[Route],
    unmatched: Seq[Route]) {

  /** The early columns for `Batch.ifMatched` and `Batch.ifUnmatched`. */
  val columns: (Attribute, Attribute) = {
    def early(routes: Seq[Route]) = scope.early.add(choice(routes, scope.early.suffice))
    (early(if (on.isDefined) matched else unmatched), early(unmatched))
  }

  /** Those of `rows` that an `unmatched` route writes. */
  def writing(rows: LogicalPlan): LogicalPlan =
    Filter(GreaterThanOrEqual(choice(unmatched, _ => true), Literal(0)), rows)

  /** Rows of `target` joined to `staged` rows, for a semi or anti join. */
  def targetJoin(target: LogicalPlan, staged: LogicalPlan, joinType: JoinType): LogicalPlan =
    Join(target, staged, joinType, on.map(lenient), JoinHint.NONE)

  /**
   * Each staged row beside each target row that it matches, or beside NULLs, and the write that
   * happens to the pair.
   *
   * @param few
   *   whether to find the matching target rows first, which spares the target a shuffle
   */
  def pairs(
      staged: LogicalPlan,
      target: => LogicalPlan,
      few: Boolean): (LogicalPlan, Expression) = {
    val ifUnmatched = choice(unmatched, _ => true)
    if (on.isEmpty) (staged, ifUnmatched)
    else {
      val candidates = if (few) targetJoin(target, staged, LeftSemi) else target
      val found = Alias(TrueLiteral, "_weir_found")()
      val marked = Project(candidates.output :+ found, candidates)
      val joined = Join(staged, marked, LeftOuter, on.map(lenient), JoinHint.NONE)
      val isMatch = IsNotNull(found.toAttribute.withNullability(true))
      (joined, If(isMatch, choice(matched, _ => true), ifUnmatched))
    }
  }

  /**
   * The index of the first route that applies. If a condition fails, Delta will raise the error.
   */
  private def choice(routes: Seq[Route], decidable: Expression => Boolean): Expression = {
    val chosen = routes.foldRight[Expression](Literal(Write.Nothing)) {
      case (Route(None, write), _) => Literal(write)
      case (Route(Some(condition), write), rest) if decidable(condition) =>
        If(condition, Literal(write), rest)
      case _ => Literal(Write.Unknown)
    }
    if (Attempt.cannotFail(chosen)) chosen
    else Coalesce(Seq(Attempt.value(chosen), Literal(Write.Nothing)))
  }

  /** A key that cannot be computed matches nothing here: its row may be about to be quarantined. */
  private def lenient(condition: Expression): Expression = condition match {
    case key if key.dataType != BooleanType && scope.early.suffice(key) && Parts.standsAlone(key) =>
      if (key.foldable) key else Attempt.value(key)
    case _ => condition.mapChildren(lenient)
  }
}
