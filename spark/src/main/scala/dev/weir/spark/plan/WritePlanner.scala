package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.Literal.TrueLiteral
import org.apache.spark.sql.delta.GenerateIdentityValues

import dev.weir.spark.ErrorClass
import dev.weir.spark.kernel.{Rule, Step}
import dev.weir.spark.kernel.Step.Path

/** Turns the values that a statement assigns into [[Write]]s. It runs no job. */
final class WritePlanner(val scope: Scope) {
  private val binding = scope.binding
  private val contract = binding.contract
  private val tokenizer = new Tokenizer(scope)
  private val comparisons = new Comparisons(scope)
  val sql: RowExpressions = new RowExpressions(binding)
  private val planned = mutable.ArrayBuffer.empty[Write]

  /** The columns that some rule looks at. */
  private val watched: Set[Int] =
    if (contract.ownRules.exists(_.kind.isInstanceOf[Rule.Query])) contract.schema.indices.toSet
    else
      (contract.inputs.map(_.path) ++ contract.keys.flatten)
        .map(Paths.ordinal)
        .toSet ++ sql.predicates.flatMap(rule => sql.columnsOf(rule._1))

  def writes: IndexedSeq[Write] = planned.toVector

  /** The primary key of a target row, where its clear value can be had. */
  def targetKey: Map[Int, Expression] =
    contract.primaryKey
      .filter(_ < scope.target.size)
      .map(i => i -> tokenizer.clear(scope.target(i), protectedIn(i)))
      .toMap

  /** Whether any rule looks at what `write` assigns. */
  def isJudged(write: Write): Boolean = !watched.subsetOf(write.untouched) || write.flags.nonEmpty

  def condition(expression: Expression): Expression = comparisons.rewrite(expression)

  /** Plans a value for each column and returns the write's index. Equal writes share one. */
  def add(assigned: Seq[Expression]): Int = {
    val judge = new Judge(scope)
    val indices = assigned.indices
    val staged = indices.map { i =>
      if (sql.generatedFromTokens.contains(i)) assigned(i) else stage(assigned(i), i, judge)
    }
    val ownStored = indices.map { i =>
      if (sql.generatedFromTokens.contains(i)) staged(i)
      else tokenizer.stored(staged(i), protectedIn(i))
    }
    def orGenerated(row: Seq[Expression]) =
      indices.map(i => sql.generatedFromTokens.get(i).fold(row(i))(sql.applied(_, ownStored)))
    val values = orGenerated(staged)

    val untouched =
      indices.filter(i => isIdentity(values(i)) || judge.keeps(values(i), pathOf(i))).toSet
    val clear = indices.map { i =>
      if (isIdentity(values(i))) Literal(null, values(i).dataType)
      else tokenizer.clear(values(i), protectedIn(i))
    }
    for (i <- indices if watched(i) && !untouched(i)) judge.value(values(i), pathOf(i))
    for ((predicate, rule) <- sql.predicates) {
      val read = sql.columnsOf(predicate)
      if (read.isEmpty || !read.subsetOf(untouched))
        judge.predicate(sql.applied(predicate, clear), rule)
    }

    val write = Write(values, orGenerated(ownStored), clear, untouched, judge.checks, judge.flags)
    if (!planned.contains(write)) planned += write
    planned.indexOf(write)
  }

  /** `value` with each part that the source alone decides replaced by a column that holds it. */
  private def stage(value: Expression, column: Int, judge: Judge): Expression = {
    def pin(part: Expression, when: Expression): Expression = judge.computed(part, column, when)
    def isWhole(part: Expression) =
      scope.canStage(part) && (protectedIn(column).isEmpty || !scope.lineage
        .origins(part)
        .contains(Origin.Mixed))

    def descend(part: Expression, when: Expression): Expression = Parts.binary(part) match {
      case literal: Literal => literal
      case _ if isWhole(part) => pin(part, when)
      case If(condition, a, b) =>
        val test = descend(condition, when)
        If(
          test,
          descend(a, Parts.both(when, Parts.isTrue(test))),
          descend(b, Parts.both(when, Not(Parts.isTrue(test)))))
      case Coalesce(Seq(a, b)) =>
        val first = descend(a, when)
        Coalesce(Seq(first, descend(b, Parts.both(when, IsNull(first)))))
      case whole @ (_: CreateNamedStruct | Parts.Relabelled(_) | Parts.Joined(_)) =>
        whole.mapChildren(descend(_, when))
      case other =>
        other.transformDown { case e if !e.deterministic && scope.canStage(e) => pin(e, when) }
    }

    // One source row can match many target rows, and each is owed its own uuid() if no rule cares.
    if (isIdentity(value)) value
    else if (scope.source.isEmpty || !(value.deterministic || watched(column)))
      checked(condition(value), column)
    else checked(descend(condition(value), TrueLiteral), column)
  }

  private def checked(value: Expression, column: Int): Expression = {
    if (watched(column) && !value.deterministic) {
      throw binding.refuse(
        ErrorClass.UngovernedWrite,
        s"The value for ${contract.schema(column).name} is random and does not come from the " +
          "source alone, so the value that is checked would not be the one that is written."
      )
    }
    value
  }

  private def isIdentity(value: Expression): Boolean = value.isInstanceOf[GenerateIdentityValues]
  private def pathOf(column: Int): Path = List(Step.Field(column))
  private def protectedIn(column: Int): Map[Path, Int] =
    Step.beneath(contract.protectedPaths, pathOf(column))
}
