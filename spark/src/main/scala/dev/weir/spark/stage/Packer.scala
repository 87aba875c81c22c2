package dev.weir.spark.stage

import java.util.Arrays

import org.apache.spark.TaskContext
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{GenericInternalRow, UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.types.DataType

import dev.weir.spark.kernel.{KernelSpec, Substitution}
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.Write

/**
 * The work of a staging task: packs rows into batches, and has the kernel check and tokenize each.
 *
 * @param tokenize
 *   the position of each column to tokenize, and its protected paths
 * @param routes
 *   the positions of the columns that hold `Batch.ifMatched` and `Batch.ifUnmatched`
 * @param isLate
 *   for each write, whether it has checks that only a join can run
 * @param countsWrites
 *   whether a threshold needs every row's write, not only its verdict
 */
private[stage] final class Packer(
    spec: KernelSpec,
    types: Array[DataType],
    inspection: Inspection,
    tokenize: Array[(Int, Map[Path, Int])],
    routes: (Int, Int),
    isLate: Array[Boolean],
    countsWrites: Boolean)
    extends Serializable {

  def pack(rows: Iterator[InternalRow]): Iterator[Batch] =
    if (rows.hasNext) new Batches(rows) else Iterator.empty

  private final class Batches(rows: Iterator[InternalRow]) extends Iterator[Batch] {
    private val task = TaskContext.get()
    private val kernel = spec.openForTask()
    private val inspector = new Inspector(inspection, kernel)
    private val tokenized = tokenize.map(_._1)
    private val substitutions = tokenize.map { case (i, inputs) =>
      new Substitution(types(i), inputs)
    }
    private lazy val toUnsafe = UnsafeProjection.create(types)
    private val tokensToUnsafe = UnsafeProjection.create(tokenized.map(types))
    private val builder = new PackedRows.Builder
    private var nextId = task.partitionId().toLong << Batch.PartitionShift

    override def hasNext: Boolean = rows.hasNext

    override def next(): Batch = {
      while (!builder.isFull && rows.hasNext) add(rows.next())
      val input = builder.take()
      val failures = inspector.take()
      val size = failures.length
      val batch = Batch(
        task.taskAttemptId(),
        nextId,
        input,
        tokensOf(input, size),
        new Array(size),
        new Array(size),
        new Array(size),
        failures)
      settle(batch)
      nextId += size
      batch
    }

    private def add(next: InternalRow): Unit = {
      val row = next match {
        case unsafe: UnsafeRow => unsafe
        case other => toUnsafe(other)
      }
      builder.add(row)
      inspector.add(row)
      var i = 0
      while (i < tokenized.length) {
        substitutions(i).collect(row, tokenized(i))
        i += 1
      }
    }

    private def tokensOf(input: PackedRows, size: Int): PackedRows = {
      substitutions.foreach(_.exchange(kernel.tokenize))
      val (row, tokens) = (new UnsafeRow(types.length), new GenericInternalRow(tokenized.length))
      var index = 0
      while (index < size) {
        input.read(index, row)
        var i = 0
        while (i < tokenized.length) {
          tokens.update(i, substitutions(i).rebuild(row, tokenized(i)))
          i += 1
        }
        builder.add(tokensToUnsafe(tokens))
        index += 1
      }
      builder.take()
    }

    /** Gives a verdict to each row that gets the same one whether it matches or not. */
    private def settle(batch: Batch): Unit = {
      val row = new UnsafeRow(types.length)
      var i = 0
      while (i < batch.size) {
        batch.input.read(i, row)
        val matched = row.getInt(routes._1)
        val unmatched = row.getInt(routes._2)
        val codes = batch.failures(i)
        val rules = inspection.rulesOf(unmatched, codes)
        val settled =
          if (matched == Write.Unknown) codes == null && !countsWrites && !anyLate
          else if (late(matched) || late(unmatched)) false
          else
            matched == unmatched || !countsWrites && Arrays.equals(
              inspection.rulesOf(matched, codes),
              rules)
        batch.ifMatched(i) = matched.toShort
        batch.ifUnmatched(i) = unmatched.toShort
        batch.write(i) = (if (!settled) Write.Unknown
                          else if (unmatched >= 0) unmatched
                          else matched.max(Write.Nothing)).toShort
        if (settled) batch.failures(i) = rules
        i += 1
      }
    }
  }

  private val anyLate = isLate.contains(true)
  private def late(write: Int): Boolean = write == Write.Unknown || write >= 0 && isLate(write)
}
