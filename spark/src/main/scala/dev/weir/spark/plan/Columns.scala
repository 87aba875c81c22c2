package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Project}

/** The columns that Weir adds to a plan's own. Each may use earlier ones; equal ones are shared. */
final class Columns(base: Seq[Attribute], prefix: String) {
  private val added = mutable.LinkedHashMap.empty[ExprId, Alias]
  private val depths = mutable.Map(base.map(_.exprId -> 0): _*)
  private val shared = mutable.Map.empty[Expression, Attribute]
  private val statuses = mutable.Map.empty[ExprId, Attribute]

  /** Whether `expression` can be computed from these columns alone. */
  def suffice(expression: Expression): Boolean =
    expression.references.forall(attribute => depths.contains(attribute.exprId))

  def add(expression: Expression): Attribute = expression match {
    case attribute: Attribute => attribute
    case _ if expression.deterministic =>
      shared.getOrElseUpdate(expression.canonicalized, append(expression))
    case _ => append(expression)
  }

  /** A column of `expression` that is NULL where it fails; [[statusOf]] then says why. */
  def attempt(expression: Expression): Attribute =
    if (Attempt.cannotFail(expression)) add(expression)
    else {
      val outcome = add(Attempt(expression))
      val value = add(GetStructField(outcome, 0))
      statuses(value.exprId) = add(GetStructField(outcome, 1))
      value
    }

  def statusOf(value: Attribute): Option[Attribute] = statuses.get(value.exprId)

  def definitionOf(attribute: Attribute): Option[Expression] =
    added.get(attribute.exprId).map(_.child)

  /** The expression that [[attempt]] was given for this column. */
  def attempted(value: Attribute): Option[Expression] =
    definitionOf(value)
      .collect { case GetStructField(outcome: Attribute, 0, _) => outcome }
      .flatMap(definitionOf)
      .collect { case Attempt(expression) => expression }

  /** Every column that an added one is computed from. */
  def references: AttributeSet = AttributeSet(added.values.map(_.child))

  def output: Seq[Attribute] =
    added.values.filterNot(_.child.isInstanceOf[Attempt]).map(_.toAttribute).toVector

  /** `child` with all the added columns. */
  def over(child: LogicalPlan): LogicalPlan =
    added.values.toVector
      .groupBy(alias => depths(alias.exprId))
      .toVector
      .sortBy(_._1)
      .foldLeft(child) { case (plan, (_, layer)) =>
        Project(plan.output ++ layer, plan)
      }

  private def append(expression: Expression): Attribute = {
    val alias = Alias(expression, s"${prefix}_${added.size}")()
    val below = expression.references.toSeq.map(attribute => depths.getOrElse(attribute.exprId, 0))
    added(alias.exprId) = alias
    depths(alias.exprId) = 1 + below.foldLeft(0)(_ max _)
    alias.toAttribute
  }
}
