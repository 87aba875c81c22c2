package dev.weir.spark.stage

import scala.collection.mutable

import org.apache.spark.Partitioner
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{
  Attribute,
  AttributeReference,
  JoinedRow,
  SpecificInternalRow,
  UnsafeArrayData,
  UnsafeRow
}
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Statistics}
import org.apache.spark.sql.types.{ArrayType, BooleanType, IntegerType, LongType}
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.plan.Write

/**
 * A later verdict on a staged row: the write that it turned out to be (if new), and more failures.
 */
final case class Finding(write: Int, rules: Array[Int]) {
  def and(other: Finding): Finding =
    Finding(write.max(other.write), (rules ++ other.rules).distinct.sorted)
}

/** The columns of staged rows. The last six come from a [[Batch]]'s own arrays. */
final class Layout(val input: Seq[Attribute], val tokens: Seq[Attribute]) {
  val id: Attribute = AttributeReference("_weir_id", LongType, nullable = false)()
  val ifMatched: Attribute = AttributeReference("_weir_if_matched", IntegerType, nullable = false)()
  val ifUnmatched: Attribute =
    AttributeReference("_weir_if_unmatched", IntegerType, nullable = false)()
  val write: Attribute = AttributeReference("_weir_write", IntegerType, nullable = false)()
  val held: Attribute = AttributeReference("_weir_held", BooleanType, nullable = false)()
  val failures: Attribute = AttributeReference("_weir_failures", ArrayType(IntegerType, false))()

  val verdict: Seq[Attribute] = Seq(id, ifMatched, ifUnmatched, write, held, failures)
  val all: Seq[Attribute] = input ++ tokens ++ verdict
}

/** A write's driving rows, evaluated once and kept on the executors, with their verdicts so far. */
final class Staged(
    spark: SparkSession,
    val layout: Layout,
    val verdicts: Verdicts,
    batches: RDD[Batch],
    val tally: Tally) {
  import Staged._

  /** The rows that Delta is to write, without their verdicts. */
  def passed(sizeInBytes: BigInt): LogicalPlan = {
    val (judge, inputs, tokens) = (verdicts, layout.input.size, layout.tokens.size)
    val rows = batches.mapPartitions { all =>
      val (input, token) = (new UnsafeRow(inputs), new UnsafeRow(tokens))
      new BatchRows(all, new JoinedRow(input, token))({ (batch, i) =>
        batch.input.read(i, input)
        batch.tokens.read(i, token)
        !judge.held(batch.failures(i))
      })
    }
    Shim.relation(
      spark,
      layout.input ++ layout.tokens,
      rows,
      Statistics(sizeInBytes.min(tally.bytes + 1)))
  }

  def all: LogicalPlan = select(tally.rows)((_, _) => true)

  def held: LogicalPlan = {
    val judge = verdicts
    select(tally.held)((batch, i) => judge.held(batch.failures(i)))
  }

  /** About `count` rows, with all of the layout's columns. */
  def select(count: Long)(selected: RowTest): LogicalPlan = {
    val (judge, inputs, tokens) = (verdicts, layout.input.size, layout.tokens.size)
    val verdictTypes = layout.verdict.map(_.dataType)
    val rows = batches.mapPartitions { all =>
      val (input, token) = (new UnsafeRow(inputs), new UnsafeRow(tokens))
      val verdict = new SpecificInternalRow(verdictTypes)
      new BatchRows(all, new JoinedRow(new JoinedRow(input, token), verdict))({ (batch, i) =>
        selected(batch, i) && {
          batch.input.read(i, input)
          batch.tokens.read(i, token)
          describe(batch, i, judge, verdict)
          true
        }
      })
    }
    val bytes = BigInt(tally.bytes) * count / tally.rows.max(1) + 1
    Shim.relation(spark, layout.all, rows, Statistics(bytes))
  }

  /** These rows with more verdicts, counted again. A finding goes to its row, not the other way. */
  def amended(findings: RDD[(Long, Finding)]): Staged = {
    val beside = findings.reduceByKey(new ByPartition(batches.getNumPartitions), _.and(_))
    val judged = batches.zipPartitions(beside) { (all, found) =>
      val byId = mutable.LongMap.empty[Finding] ++= found
      all.map(amend(_, byId))
    }
    val empty = new Tally(verdicts)
    new Staged(spark, layout, verdicts, judged, judged.aggregate(empty)(_.add(_), _.add(_)))
  }
}

private object Staged {
  private final class ByPartition(override val numPartitions: Int) extends Partitioner {
    override def getPartition(id: Any): Int = (id.asInstanceOf[Long] >> Batch.PartitionShift).toInt
  }

  private def describe(batch: Batch, i: Int, judge: Verdicts, verdict: InternalRow): Unit = {
    val failures = batch.failures(i)
    verdict.setLong(0, batch.firstId + i)
    verdict.setInt(1, batch.ifMatched(i).toInt)
    verdict.setInt(2, batch.ifUnmatched(i).toInt)
    verdict.setInt(3, batch.write(i).toInt)
    verdict.setBoolean(4, batch.write(i) != Write.Unknown && judge.held(failures))
    verdict.update(5, if (failures == null) null else UnsafeArrayData.fromPrimitiveArray(failures))
  }

  private def amend(batch: Batch, findings: mutable.LongMap[Finding]): Batch = {
    val amended = batch.copy(write = batch.write.clone(), failures = batch.failures.clone())
    for (i <- 0 until batch.size; finding <- findings.get(batch.firstId + i)) {
      val known = batch.write(i) != Write.Unknown && batch.failures(i) != null
      val verdict =
        finding.and(Finding(batch.write(i).toInt, if (known) batch.failures(i) else Array.empty))
      amended.write(i) = verdict.write.toShort
      amended.failures(i) = if (verdict.rules.isEmpty) null else verdict.rules
    }
    amended
  }
}
