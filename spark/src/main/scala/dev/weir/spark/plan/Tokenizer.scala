package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions._

import dev.weir.spark.{ErrorClass, Settings, WeirException}
import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path

/**
 * Rewrites a value between its clear and its stored form, part by part, so that nothing is
 * tokenized twice. A value's `inputs` are the kernel's input for each protected path within it.
 */
final class Tokenizer(scope: Scope) {
  private val binding = scope.binding

  def stored(value: Expression, inputs: Map[Path, Int]): Expression =
    byPart(value, inputs) { (part, clear, _) =>
      lazy val exchange = Exchange(part, binding.kernel, clear, reveal = false)
      if (clear.isEmpty) part
      // Folded here, the clear literal stays out of Delta's plans and its log.
      else if (Tokenizer.isConstant(part)) Literal(exchange.eval(), part.dataType)
      else if (scope.canStage(part)) scope.tokenColumn(scope.early.add(part), clear)
      else exchange
    }

  /** Fails on a row only if it is asked for a one-way token's value. */
  def clear(value: Expression, inputs: Map[Path, Int]): Expression =
    byPart(value, inputs) { (part, _, tokens) =>
      if (tokens.isEmpty) part else Exchange(part, binding.kernel, tokens, reveal = true)
    }

  /** Calls `convert` with each indivisible part, its clear inputs and those that hold tokens. */
  private def byPart(value: Expression, inputs: Map[Path, Int])(
      convert: (Expression, Map[Path, Int], Map[Path, Int]) => Expression): Expression = {
    def same(part: Expression) = byPart(part, inputs)(convert)
    if (inputs.isEmpty || !binding.tokenizes) value
    else
      Parts.binary(value) match {
        case If(condition, a, b) => If(condition, same(a), same(b))
        case struct: CreateNamedStruct =>
          Parts.mapFields(struct) { (field, i) =>
            byPart(field, Step.beneath(inputs, List(Step.Field(i))))(convert)
          }
        case whole @ (_: Coalesce | Parts.Relabelled(_) | Parts.Joined(_)) =>
          whole.mapChildren(same)
        case part =>
          val origins = inputs.map { case (path, input) =>
            path -> usable(scope.lineage.origin(part, path), input)
          }
          def having(test: Origin => Boolean) = inputs.filter(entry => test(origins(entry._1)))
          convert(part, having(_ == Origin.Clear), having(_.isInstanceOf[Origin.Token]))
      }
  }

  private def usable(origin: Origin, input: Int): Origin = origin match {
    case Origin.Token(stamp) if stamp != binding.kernel.stamps(input) =>
      throw misuse(input, "are tokens of another protection or key")
    case Origin.Mixed =>
      throw misuse(
        input,
        "mix tokens from a governed table with other values, or are computed from tokens")
    case Origin.Unsure =>
      throw misuse(
        input,
        "are marked as tokens by their schema, but do not come straight from a governed table. " +
          s"Set ${Settings.TaggedInput} to 'clear' or 'tokens' to say which they are"
      )
    case _ => origin
  }

  private def misuse(input: Int, why: String): WeirException =
    binding.refuse(
      ErrorClass.TokenMisuse,
      s"The values for ${binding.contract.inputs(input).name} $why.")
}

private object Tokenizer {

  /** Foldable, with nothing that the optimizer must replace first. */
  def isConstant(value: Expression): Boolean =
    value.foldable && !value.exists(part =>
      part.isInstanceOf[RuntimeReplaceable] || part.isInstanceOf[Unevaluable])
}
