package dev.weir.spark.plan

import scala.collection.mutable

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.Literal.TrueLiteral

import dev.weir.spark.kernel.{Action, Rule, Step}
import dev.weir.spark.kernel.Step.Path

/** Gathers the checks and flags of one write. A value that the write leaves as it is gets none. */
private[plan] final class Judge(scope: Scope) {
  private val contract = scope.binding.contract
  private val gatheredChecks = mutable.LinkedHashSet.empty[Check]
  private val gatheredFlags = mutable.LinkedHashSet.empty[Flag]

  def checks: Seq[Check] = gatheredChecks.toVector
  def flags: Seq[Flag] = gatheredFlags.toVector

  def keeps(value: Expression, at: Path): Boolean = Paths.readBy(value, scope.target).contains(at)

  /** A column that holds `value`. Failing to compute it, where `when` holds, fails the row. */
  def computed(value: Expression, column: Int, when: Expression): Attribute = {
    val columns = scope.columnsFor(value)
    val result = columns.attempt(value)
    columns.statusOf(result).foreach { status =>
      def is(codes: Byte*) = Parts.both(when, In(status, codes.map(Literal(_))))
      flag(is(Attempt.CastToNull, Attempt.DidNotFit), contract.castRule(column))
      // A warning lets the row through, but there is no value to write.
      val fatal =
        if (contract.onFail == Action.Warn) is(Attempt.DidNotFit, Attempt.Raised)
        else is(Attempt.Raised)
      flag(fatal, contract.errorRule(column))
    }
    result
  }

  /** NULL passes, as in a CHECK constraint. An error does not. */
  def predicate(condition: Expression, rule: Int): Unit = {
    val columns = scope.columnsFor(condition)
    val result = columns.attempt(condition)
    val failed =
      columns.statusOf(result).map(status => Not(EqualTo(status, Literal(Attempt.Computed))))
    flag(failed.foldLeft[Expression](Not(result))(Or(_, _)), rule)
  }

  def value(assigned: Expression, at: Path): Unit =
    part(
      assigned,
      at,
      TrueLiteral,
      contract.inputs.indices.filter(contract.inputs(_).path.startsWith(at)))

  private def part(value: Expression, at: Path, when: Expression, inputs: Seq[Int]): Unit = {
    def branch(taken: Expression, condition: Expression) =
      part(taken, at, Parts.both(when, condition), inputs)
    val (here, beneath) = inputs.partition(contract.inputs(_).path == at)

    if (inputs.nonEmpty) Parts.binary(value) match {
      case Parts.Relabelled(child) => part(child, at, when, inputs)
      case field: GetStructField if keeps(field, at) =>
        // Setting a field of a NULL struct makes its other fields NULL for the first time.
        whole(field, at, Parts.both(when, IsNull(field.child)), here.filter(rejectsNull))
      case kept if keeps(kept, at) => ()
      case If(condition, a, b) =>
        branch(a, Parts.isTrue(condition))
        branch(b, Not(Parts.isTrue(condition)))
      case Coalesce(Seq(a, b)) =>
        branch(a, IsNotNull(a))
        branch(b, IsNull(a))
      case struct: CreateNamedStruct =>
        whole(struct, at, when, here.filter(contract.inputs(_).encoding != "presence"))
        for ((field, i) <- struct.valExprs.zipWithIndex; within = at :+ Step.Field(i)) {
          part(field, within, when, beneath.filter(contract.inputs(_).path.startsWith(within)))
        }
      case joined @ Parts.Joined(pieces) =>
        val stored = new Tokenizer(scope).stored(joined, Step.beneath(contract.protectedPaths, at))
        whole(stored, at, when, here)
        pieces.foreach(part(_, at, when, beneath))
      case other => whole(other, at, when, inputs)
    }
  }

  private def whole(value: Expression, at: Path, when: Expression, inputs: Seq[Int]): Unit =
    if (inputs.nonEmpty) {
      val column = computed(value, Paths.ordinal(at), when)
      // A value that could not be computed is NULL for the rules only if that NULL is written.
      val status =
        scope.columnsFor(column).statusOf(column).filter(_ => contract.onFail != Action.Warn)
      val applies = status.fold(when)(s => Parts.both(when, EqualTo(s, Literal(Attempt.Computed))))
      val guard = Some(applies).filter(_ != TrueLiteral).map(e => scope.columnsFor(e).attempt(e))
      for (input <- inputs) {
        val path = contract.inputs(input).path.drop(at.size)
        val isToken = contract.inputs(input).protection.isDefined &&
          scope.lineage.origin(value, path).isInstanceOf[Origin.Token]
        gatheredChecks += Check(column, guard, path, input, nullsOnly = isToken)
      }
    }

  private def flag(raised: Expression, rule: Int): Unit =
    gatheredFlags += Flag(scope.columnsFor(raised).attempt(raised), rule)

  private def rejectsNull(input: Int): Boolean =
    contract.ownRules.exists(_.kind == Rule.Value(input, rejectsNull = true))
}
