package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.types.BooleanType

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path

/**
 * Follows tokens through expressions; [[PlanLineage]] follows them through plans.
 *
 * @param named
 *   the origins within an attribute or lambda variable, if it is known
 */
final class Lineage(named: NamedExpression => Option[Path => Origin]) {

  /** The origin of the string at `path` within the value of `expression`. */
  def origin(expression: Expression, path: Path): Origin = {
    def anyOf(values: Seq[Expression], at: Path = path) = Origin.anyOf(values.map(origin(_, at)))
    (expression, path) match {
      case (Literal(null, _), _) => Origin.Null
      case (alias: Alias, _) => origin(alias.child, path)
      case (name: NamedExpression, _) => named(name).fold[Origin](Origin.Clear)(_(path))
      case (token: KnownToken, _) => Origin.Token(token.stamp)
      case (exchange: Exchange, _) =>
        exchange.originAt(path).getOrElse(origin(exchange.child, path))
      case (Lineage.OneOf(values), _) => anyOf(values)
      case (Parts.Joined(values), _) => anyOf(values)
      case (StatementFit.Overflow(cast), _) => origin(cast, path)
      case (cast: Cast, _) if Step.stringsIn(cast.child.dataType).contains(path) =>
        origin(cast.child, path)
      case (cast: Cast, _) if origin(cast.child, path) == Origin.Null => Origin.Null

      case (field: GetStructField, _) => origin(field.child, Step.Field(field.ordinal) :: path)
      case (fields: GetArrayStructFields, Step.Element :: rest) =>
        origin(fields.child, Step.Element :: Step.Field(fields.ordinal) :: rest)
      case (_: GetArrayItem | _: GetMapValue | _: ElementAt, _) =>
        val collection = expression.children.head
        origin(collection, Step.from(collection.dataType).last._1 :: path)

      case (Attempt(child), Step.Field(0) :: rest) => origin(child, rest)
      case (struct: CreateNamedStruct, Step.Field(i) :: rest) =>
        anyOf(struct.valExprs.lift(i).toSeq, rest)
      case (array: CreateArray, Step.Element :: rest) => anyOf(array.children, rest)
      case (map: CreateMap, Step.Key :: rest) => anyOf(map.keys, rest)
      case (map: CreateMap, Step.Value :: rest) => anyOf(map.values, rest)
      case (CollectListOrSet(child), Step.Element :: rest) => origin(child, rest)
      case (f: ArrayTransform, Step.Element :: rest) => within(f).origin(body(f), rest)
      case (f: TransformValues, Step.Value :: rest) => within(f).origin(body(f), rest)
      case (f: TransformKeys, Step.Key :: rest) => within(f).origin(body(f), rest)
      case (_: TransformValues | _: TransformKeys, _) => origin(expression.children.head, path)

      // These say something about tokens, but no part of one can come out.
      case (_: Count | _: Size | _: RankLike, _) => Origin.Clear
      case _ if expression.dataType == BooleanType => Origin.Clear
      case (subquery: ScalarSubquery, _) =>
        named(subquery.plan.output.head).fold[Origin](Origin.Clear)(_(path))
      case _ => Origin.computedFrom(expression.children.flatMap(origins))
    }
  }

  /** The origins of all that `expression` holds. */
  def origins(expression: Expression): Seq[Origin] = Step.stringsIn(expression.dataType) match {
    case Seq() => Seq(origin(expression, Nil))
    case paths => paths.map(origin(expression, _))
  }

  /**
   * The lineage inside the lambda of `function`, whose variables stand for parts of its argument.
   */
  def within(function: SimpleHigherOrderFunction): Lineage = {
    val steps = Step.from(function.argument.dataType).map(_._1)
    val variables = function.function.asInstanceOf[LambdaFunction].arguments.map(_.exprId)
    val bound = variables.zip(steps).toMap
    new Lineage(name =>
      bound
        .get(name.exprId)
        .map(step => (path: Path) => origin(function.argument, step :: path))
        .orElse(named(name)))
  }

  private def body(function: SimpleHigherOrderFunction): Expression =
    function.function.asInstanceOf[LambdaFunction].function

  private object CollectListOrSet {
    def unapply(expression: Expression): Option[Expression] = expression match {
      case _: CollectList | _: CollectSet => expression.children.headOption
      case _ => None
    }
  }
}

object Lineage {

  /** Expressions whose value is that of one of these children, or of some of its elements. */
  object OneOf {
    def unapply(expression: Expression): Option[Seq[Expression]] = Parts.binary(expression) match {
      case _: KnownToken => None
      case choice: If => Some(Seq(choice.trueValue, choice.falseValue))
      case choice: Coalesce => Some(choice.children)
      case aggregate: AggregateExpression => Some(Seq(aggregate.aggregateFunction))
      case offset: OffsetWindowFunction => Some(Seq(offset.input, offset.default))
      case _: WindowExpression | _: First | _: Last | _: AnyValue | _: Min | _: Max | _: MinBy |
          _: MaxBy | _: TaggingExpression | _: Slice | _: ArrayFilter | _: MapFilter =>
        Some(expression.children.take(1))
      case _ => None
    }
  }
}
