package dev.weir.spark.stage

import scala.collection.mutable

import dev.weir.spark.kernel.{Action, Contract, Rule}
import dev.weir.spark.plan.Write

/** What a row's failures mean for it. */
final class Verdicts(contract: Contract) extends Serializable {
  private val blames = contract.rules.map(_.kind.isInstanceOf[Rule.PerRow]).toArray
  private val warns = contract.rules.map(_.action == Action.Warn).toArray

  def ruleCount: Int = blames.length

  /** Not those that only count towards a threshold. */
  def failed(rules: Array[Int]): Boolean = rules != null && rules.exists(blames(_))

  /** Whether the row must not be written. */
  def held(rules: Array[Int]): Boolean = rules != null && rules.exists(i => blames(i) && !warns(i))
}

/** Counts taken from staged rows rather than by accumulators, so that no retry can change them. */
final class Tally(verdicts: Verdicts) extends Serializable {
  var rows: Long = 0
  var bytes: Long = 0

  /** Exact only where a threshold needs it. */
  var written: Long = 0
  var unsettled: Long = 0
  var failed: Long = 0
  var held: Long = 0
  val byRule: Array[Long] = new Array(verdicts.ruleCount)

  /** The pairs of `Batch.ifMatched` and `Batch.ifUnmatched` that occur. */
  val routes: mutable.Set[(Int, Int)] = mutable.Set.empty

  def add(batch: Batch): Tally = {
    rows += batch.size
    bytes += batch.input.sizeInBytes + batch.tokens.sizeInBytes
    var i = 0
    while (i < batch.size) {
      if (i == 0 || batch.ifMatched(i) != batch.ifMatched(i - 1) || batch.ifUnmatched(i) != batch
          .ifUnmatched(i - 1)) {
        routes += ((batch.ifMatched(i).toInt, batch.ifUnmatched(i).toInt))
      }
      if (batch.write(i) >= 0) written += 1
      if (batch.write(i) == Write.Unknown) unsettled += 1
      else if (batch.failures(i) != null) addFailures(batch.failures(i))
      i += 1
    }
    this
  }

  def add(other: Tally): Tally = {
    rows += other.rows
    bytes += other.bytes
    written += other.written
    unsettled += other.unsettled
    failed += other.failed
    held += other.held
    byRule.indices.foreach(i => byRule(i) += other.byRule(i))
    routes ++= other.routes
    this
  }

  private def addFailures(rules: Array[Int]): Unit = {
    rules.foreach(byRule(_) += 1)
    if (verdicts.failed(rules)) failed += 1
    if (verdicts.held(rules)) held += 1
  }
}
