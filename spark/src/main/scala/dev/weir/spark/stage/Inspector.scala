package dev.weir.spark.stage

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.types.DataType

import dev.weir.spark.kernel.{Collector, Contract, Kernel, Values}
import dev.weir.spark.plan.{Check, Flag, Write}

/**
 * Runs checks and flags on a batch of rows, for all writes at once.
 *
 * A failure is a code, `write * rules + rule`. A check that several writes share runs once.
 */
final class Inspector(inspection: Inspection, kernel: Kernel) {
  private val checks = inspection.checks
  private val flags = inspection.flags
  private val values = checks.map(_ => new Values)
  private val collectors = checks.zip(values).map { case (bound, into) =>
    Collector(bound.dataType, bound.check.path, bound.encoding, into, bound.check.nullsOnly)
  }
  private val failures = new Array[Array[Int]](Batch.MaxRows)
  private var count = 0

  def size: Int = count

  def add(row: InternalRow): Unit = {
    var i = 0
    while (i < checks.length) {
      if (checks(i).when < 0 || isTrue(row, checks(i).when)) {
        values(i).currentRow = count
        collectors(i).collect(row, checks(i).value)
      }
      i += 1
    }
    i = 0
    while (i < flags.length) {
      if (isTrue(row, flags(i).raised)) fail(count, flags(i).writes, flags(i).rule)
      i += 1
    }
    count += 1
  }

  /** The codes of each row added since the last call; null for a row without any. */
  def take(): Array[Array[Int]] = {
    for ((bound, column) <- checks.zip(values)) {
      val hits = kernel.check(bound.check.input, column)
      for (i <- 0 until hits.length by 2) fail(column.rowOf(hits(i)), bound.writes, hits(i + 1))
      column.clear()
    }
    val taken = java.util.Arrays.copyOf(failures, count)
    java.util.Arrays.fill(failures.asInstanceOf[Array[AnyRef]], 0, count, null)
    count = 0
    taken
  }

  private def isTrue(row: InternalRow, ordinal: Int): Boolean =
    !row.isNullAt(ordinal) && row.getBoolean(ordinal)

  private def fail(row: Int, writes: Array[Int], rule: Int): Unit = writes.foreach { write =>
    val code = write * inspection.rules + rule
    if (failures(row) == null) failures(row) = Array(code)
    else if (!failures(row).contains(code)) failures(row) :+= code
  }
}

/** Checks and flags bound to the positions of their columns in a row. */
final class Inspection private (
    val checks: Array[Inspection.BoundCheck],
    val flags: Array[Inspection.BoundFlag],
    val rules: Int)
    extends Serializable {

  /** The rules among `codes` that belong to `write`, in order; null if there are none. */
  def rulesOf(write: Int, codes: Array[Int]): Array[Int] =
    if (codes == null || write < 0) null
    else
      Some(codes.filter(_ / rules == write).map(_ % rules).distinct.sorted)
        .filter(_.nonEmpty)
        .orNull
}

object Inspection {
  final case class BoundCheck(
      check: Check,
      dataType: DataType,
      encoding: String,
      value: Int,
      when: Int,
      writes: Array[Int])
  final case class BoundFlag(raised: Int, rule: Int, writes: Array[Int])

  /** For the checks and flags whose columns `include` accepts. */
  def apply(contract: Contract, writes: Seq[Write], row: Seq[Attribute])(
      include: Seq[Attribute] => Boolean): Inspection = {
    val ordinals = row.map(_.exprId).zipWithIndex.toMap
    def users[T](of: Write => Seq[T], item: T) =
      writes.indices.filter(i => of(writes(i)).contains(item)).toArray

    val checks =
      writes.flatMap(_.checks).distinct.filter(check => include(check.columns)).map { check =>
        BoundCheck(
          check,
          check.value.dataType,
          contract.inputs(check.input).encoding,
          ordinals(check.value.exprId),
          check.when.fold(-1)(when => ordinals(when.exprId)),
          users[Check](_.checks, check)
        )
      }
    val flags =
      writes.flatMap(_.flags).distinct.filter(flag => include(Seq(flag.raised))).map { flag =>
        BoundFlag(ordinals(flag.raised.exprId), flag.rule, users[Flag](_.flags, flag))
      }
    new Inspection(checks.toArray, flags.toArray, contract.rules.size)
  }
}
