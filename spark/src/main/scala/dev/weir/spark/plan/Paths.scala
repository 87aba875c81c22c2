package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{Generate, LogicalPlan}
import org.apache.spark.sql.types.ArrayType

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path

/** Paths into rows, as Catalyst expressions. */
object Paths {

  /** The position of the top-level column that a path starts in. */
  def ordinal(path: Path): Int = path.head.asInstanceOf[Step.Field].ordinal

  def column[E](row: Seq[E], path: Path): E = row(ordinal(path))

  /** What lies at `path` within `value`. The plan gets a row for each element on the way. */
  def expand(plan: LogicalPlan, value: Expression, path: Path): (LogicalPlan, Expression) = {
    def each(array: Expression): (LogicalPlan, Expression) = {
      val element =
        AttributeReference("element", array.dataType.asInstanceOf[ArrayType].elementType)()
      expand(
        Generate(Explode(array), Nil, outer = false, None, Seq(element), plan),
        element,
        path.tail)
    }
    path match {
      case Nil => (plan, value)
      case Step.Field(i) :: rest => expand(plan, GetStructField(value, i), rest)
      case Step.Element :: _ => each(value)
      case Step.Key :: _ => each(MapKeys(value))
      case Step.Value :: _ => each(MapValues(value))
    }
  }

  /** The path in `row` that `expression` reads, if reading it is all that it does. */
  def readBy(expression: Expression, row: Seq[Attribute]): Option[Path] = expression match {
    case attribute: Attribute =>
      Some(row.indexWhere(_.exprId == attribute.exprId))
        .filter(_ >= 0)
        .map(i => List(Step.Field(i)))
    case field: GetStructField => readBy(field.child, row).map(_ :+ Step.Field(field.ordinal))
    case Parts.Relabelled(child) => readBy(child, row)
    case _ => None
  }
}
