package dev.weir.spark.plan

import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression}

import dev.weir.spark.kernel.Step.Path

/**
 * Sends what lies at `path` in the column `value` to the kernel's `input`, in rows where `when` is
 * true.
 */
final case class Check(
    value: Attribute,
    when: Option[Attribute],
    path: Path,
    input: Int,
    nullsOnly: Boolean) {
  def columns: Seq[Attribute] = value +: when.toSeq
}

/** A rule that Spark evaluates: it is broken in rows where the column `raised` is true. */
final case class Flag(raised: Attribute, rule: Int)

/**
 * One way in which a statement writes a row: a MERGE clause, say.
 *
 * @param values
 *   what the statement assigns to each column, over staged columns
 * @param stored
 *   the same with tokens: what Delta is given
 * @param clear
 *   the same without tokens: what rules see
 * @param untouched
 *   the columns that keep their value, or that Delta fills in
 */
final case class Write(
    values: Seq[Expression],
    stored: Seq[Expression],
    clear: Seq[Expression],
    untouched: Set[Int],
    checks: Seq[Check],
    flags: Seq[Flag])

object Write {

  /** In place of a write's index: the row is deleted or left alone. */
  final val Nothing = -1

  /** In place of a write's index: only the row's target can tell. */
  final val Unknown = -2
}

/** A clause: where `condition` is the first to hold, `write` happens. */
final case class Route(condition: Option[Expression], write: Int)
