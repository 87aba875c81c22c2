package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions.{
  Attribute,
  AttributeReference,
  AttributeSet,
  Expression,
  NamedExpression
}
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.table.{Binding, Stamps}

/** A staged column that holds `clear` with the strings at `inputs` tokenized. */
final case class TokenColumn(clear: Attribute, inputs: Map[Path, Int], token: Attribute)

/**
 * The columns that a statement's expressions can use.
 *
 * Early columns are computed once for each driving row, before it is known which clause applies.
 * Late ones need the row's tokens or its target row, and cost a join.
 *
 * @param source
 *   the rows that drive the write. Without one the target's own rows do, as in UPDATE: Delta then
 *   computes the values for itself, and the early columns serve only to judge them.
 */
final class Scope(
    val binding: Binding,
    val source: Option[LogicalPlan],
    val target: Seq[Attribute]) {
  val early: Columns = new Columns(source.fold(target)(_.output), "_weir")
  val late: Columns = new Columns(Nil, "_weir_late")

  private val tokens = mutable.LinkedHashMap.empty[(Attribute, Map[Path, Int]), TokenColumn]
  private val targetSet = AttributeSet(target)
  private val storedStamps = Stamps.of(binding.table.metadata.schema)
  private val sourceOrigins = source.map(new PlanLineage(binding.spark).of(_)).getOrElse(Map.empty)

  val lineage: Lineage = new Lineage(originsOf)

  def tokenColumns: Seq[TokenColumn] = tokens.values.toVector

  def readsTarget(expression: Expression): Boolean =
    expression.references.exists(targetSet.contains)

  /** Whether Delta can be given a staged column in place of `expression`. */
  def canStage(expression: Expression): Boolean =
    source.isDefined && early.suffice(expression) && Parts.standsAlone(expression)

  def columnsFor(expressions: Expression*): Columns =
    if (expressions.forall(early.suffice)) early else late

  def tokenColumn(clear: Attribute, inputs: Map[Path, Int]): Attribute = {
    def token = AttributeReference(s"_weir_token_${tokens.size}", clear.dataType)()
    tokens.getOrElseUpdate((clear, inputs), TokenColumn(clear, inputs, token)).token
  }

  private def originsOf(name: NamedExpression): Option[Path => Origin] =
    target.indexWhere(_.exprId == name.exprId) match {
      case -1 =>
        val staged = Some(name)
          .collect { case a: Attribute => a }
          .flatMap(a => early.definitionOf(a).orElse(late.definitionOf(a)))
        sourceOrigins
          .get(name.exprId)
          .orElse(staged.map(definition => lineage.origin(definition, _: Path)))
      case i =>
        // A protected column without a stamp is still empty, and is about to get one.
        Some { path =>
          val at = Step.Field(i) :: path
          storedStamps
            .get(at)
            .orElse(binding.stamps.get(at))
            .fold[Origin](Origin.Clear)(Origin.Token)
        }
    }
}
