package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.Literal.TrueLiteral
import org.apache.spark.sql.types.{ArrayType, DataType, MapType}

/**
 * Expressions that only pick or assemble other values. Weir looks through them, so that each part
 * can come from the source or the target, clear or as a token, on its own.
 */
object Parts {

  /** An alias, or a cast that changes no value. */
  object Relabelled {
    def unapply(expression: Expression): Option[Expression] = expression match {
      case alias: Alias => Some(alias.child)
      case cast: Cast if DataType.equalsStructurally(cast.child.dataType, cast.dataType, true) =>
        Some(cast.child)
      case _ => None
    }
  }

  /** Lists or maps put end to end. */
  object Joined {
    def unapply(expression: Expression): Option[Seq[Expression]] =
      (expression, expression.dataType) match {
        case (
              _: Concat | _: ArrayUnion | _: ArrayDistinct | _: MapConcat,
              _: ArrayType | _: MapType) =>
          Some(expression.children)
        case _ => None
      }
  }

  /** The same value, with a choice spelt as `If` or as a `Coalesce` of two. */
  def binary(expression: Expression): Expression = expression match {
    case CaseWhen(branches, otherwise) =>
      branches.foldRight(otherwise.getOrElse(Literal(null, expression.dataType))) {
        case ((condition, value), rest) => If(condition, value, rest)
      }
    case Coalesce(values) => values.reduceRight((first, rest) => Coalesce(Seq(first, rest)))
    case nvl: Nvl => binary(nvl.replacement)
    case nvl: Nvl2 => binary(nvl.replacement)
    case transform: ArrayTransform if copiesElements(transform) => binary(transform.argument)
    case other => other
  }

  // Delta casts a list of structs element by element, even if only their metadata differs.
  private def copiesElements(transform: ArrayTransform): Boolean = transform.function match {
    case LambdaFunction(body, Seq(_, index), _) =>
      def isElement(value: Expression): Boolean = value match {
        case Relabelled(child) => isElement(child)
        case item: GetArrayItem =>
          item.child.semanticEquals(transform.argument) && item.ordinal.semanticEquals(index)
        case _ => false
      }
      isElement(body)
    case _ => false
  }

  def mapFields(struct: CreateNamedStruct)(f: (Expression, Int) => Expression): Expression =
    CreateNamedStruct(struct.valExprs.zipWithIndex.flatMap { case (value, i) =>
      Seq(struct.nameExprs(i), f(value, i))
    })

  def isTrue(condition: Expression): Expression = EqualNullSafe(condition, TrueLiteral)

  def both(a: Expression, b: Expression): Expression = if (a == TrueLiteral) b else And(a, b)

  /** Whether `expression` can be evaluated outside the lambda functions around it. */
  def standsAlone(expression: Expression): Boolean = {
    val bound = expression.collect { case f: LambdaFunction => f.arguments.map(_.exprId) }.flatten
    !expression.isInstanceOf[LambdaFunction] && !expression.exists {
      case variable: NamedLambdaVariable => !bound.contains(variable.exprId)
      case _ => false
    }
  }
}
