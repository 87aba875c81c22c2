package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.types.StringType

import dev.weir.spark.{ErrorClass, WeirException}
import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path

/**
 * Keeps a statement's meaning where it reads stored tokens. A test for equality gets its clear side
 * tokenized. Any other use of a token's value would be silently wrong, and is refused.
 */
final class Comparisons(scope: Scope) {
  private val binding = scope.binding
  private val tokenizer = new Tokenizer(scope)
  private val inputByStamp: Map[String, Int] = binding.kernel.stamps.map(_.swap)

  def rewrite(expression: Expression): Expression =
    if (inputByStamp.isEmpty) expression else rewrite(expression, scope.lineage)

  private def rewrite(original: Expression, lineage: Lineage): Expression = {
    def inside(parent: Expression) = parent.mapChildren(rewrite(_, lineage))
    def tokensOf(operands: Seq[Expression]) = operands.flatMap(tokensIn(_, lineage)).toMap

    Parts.binary(original) match {
      case set: InSet if tokensOf(set.children).nonEmpty =>
        rewrite(In(set.child, set.hset.toSeq.map(Literal(_, set.child.dataType))), lineage)
      case test @ (_: EqualTo | _: EqualNullSafe | _: In) if tokensOf(test.children).nonEmpty =>
        val inputs = tokensOf(test.children)
        if (lineage ne scope.lineage) throw misuse(inputs, "is compared inside a lambda function")
        test.children.foreach(requireComparable(_, inputs))
        test.mapChildren(operand => tokenizer.stored(rewrite(operand, lineage), inputs))
      case contains: ArrayContains if tokensOf(contains.children.take(1)).nonEmpty =>
        val inputs = Step.beneath(tokensOf(Seq(contains.left)), List(Step.Element))
        requireComparable(contains.right, inputs)
        ArrayContains(
          rewrite(contains.left, lineage),
          tokenizer.stored(rewrite(contains.right, lineage), inputs))
      case function @ (_: ArrayTransform | _: TransformValues | _: TransformKeys | _: ArrayFilter |
          _: ArrayExists) if tokensOf(function.children.take(1)).nonEmpty =>
        val within = lineage.within(function.asInstanceOf[SimpleHigherOrderFunction])
        function.withNewChildren(
          Seq(rewrite(function.children.head, lineage), rewrite(function.children.last, within)))
      case other =>
        val inputs = tokensOf(other.children)
        if (inputs.nonEmpty && !movesValues(other, lineage)) {
          throw misuse(inputs, s"is used by `${other.prettyName}`")
        }
        inside(original)
    }
  }

  /** Whether `expression` passes the tokens in its operands on, or ignores their value. */
  private def movesValues(expression: Expression, lineage: Lineage): Boolean = expression match {
    case cast: Cast =>
      tokensIn(cast.child, lineage).keySet.subsetOf(Step.stringsIn(cast.dataType).toSet)
    case _: IsNull | _: IsNotNull | _: Size | _: If | _: Coalesce | _: Alias | _: LambdaFunction |
        _: TaggingExpression | _: GetStructField | _: GetArrayStructFields | _: GetArrayItem |
        _: CreateNamedStruct | _: CreateArray | _: CreateMap | _: Slice | Parts.Joined(_) =>
      true
    case _: GetMapValue | _: ElementAt => tokensIn(expression.children.last, lineage).isEmpty
    case exchange: Exchange => exchange.reveal
    case StatementFit.Overflow(_) => true
    case _ => false
  }

  /** The paths in a value that may hold this table's kinds of token, with an input for each. */
  private def tokensIn(value: Expression, lineage: Lineage): Map[Path, Int] =
    Parts.binary(value) match {
      case Lineage.OneOf(values) => values.flatMap(tokensIn(_, lineage)).toMap
      case Parts.Joined(values) => values.flatMap(tokensIn(_, lineage)).toMap
      case struct: CreateNamedStruct =>
        struct.valExprs.zipWithIndex.flatMap { case (field, i) =>
          tokensIn(field, lineage).map { case (path, input) => (Step.Field(i) :: path) -> input }
        }.toMap
      case Parts.Relabelled(child) => tokensIn(child, lineage)
      case _ =>
        Step
          .stringsIn(value.dataType)
          .map(path => path -> lineage.origin(value, path))
          .collect {
            case (path, Origin.Token(stamp)) if inputByStamp.contains(stamp) =>
              val own = Paths
                .readBy(value, scope.target)
                .flatMap(at => binding.contract.protectedPaths.get(at ++ path))
              path -> own.getOrElse(inputByStamp(stamp))
          }
          .toMap
    }

  private def requireComparable(operand: Expression, inputs: Map[Path, Int]): Unit =
    inputs.foreach { case entry @ (path, input) =>
      if (binding.contract.inputs(input).protection.exists(_.method == "mask")) {
        throw refusal(
          s"${nameOf(input)} is masked, and different values share a mask: it cannot be compared.")
      }
      if (!Step.typeAt(operand.dataType, path).contains(StringType)) {
        throw misuse(Map(entry), "is compared under a collation")
      }
    }

  private def misuse(inputs: Map[Path, Int], how: String): WeirException = refusal(
    s"${inputs.values.toSeq.distinct.map(nameOf).mkString(", ")} holds tokens and $how. A token " +
      "can only be copied, tested for NULL, or compared with a string by =, <=>, <> or IN.")

  private def nameOf(input: Int): String = binding.contract.inputs(input).name
  private def refusal(why: String): WeirException = binding.refuse(ErrorClass.TokenMisuse, why)
}
