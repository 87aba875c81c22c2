package dev.weir.spark.stage

import java.util.Arrays

import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.weir.KnownSize
import org.apache.spark.unsafe.Platform

import dev.weir.spark.kernel.Values

/** UnsafeRows end to end, which Spark can store and read back as two arrays. */
final class PackedRows(bytes: Array[Byte], ends: Array[Int]) extends Serializable {
  def sizeInBytes: Int = bytes.length

  /** Points `row` at one of the rows. */
  def read(index: Int, row: UnsafeRow): UnsafeRow = {
    val start = if (index == 0) 0 else ends(index - 1)
    row.pointTo(bytes, Platform.BYTE_ARRAY_OFFSET.toLong + start, ends(index) - start)
    row
  }
}

object PackedRows {
  final class Builder {
    private var bytes = new Array[Byte](4096)
    private val ends = new Array[Int](Batch.MaxRows)
    private var count = 0
    private var size = 0

    def isFull: Boolean = count == Batch.MaxRows || size >= Batch.MaxBytes

    def add(row: UnsafeRow): Unit = {
      val end = Math.addExact(size, row.getSizeInBytes)
      if (end > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length))
      Values.copy(row.getBaseObject, row.getBaseOffset, bytes, size, row.getSizeInBytes)
      size = end
      ends(count) = end
      count += 1
    }

    /** The rows so far. The builder starts again. */
    def take(): PackedRows = {
      val packed = new PackedRows(Arrays.copyOf(bytes, size), Arrays.copyOf(ends, count))
      count = 0
      size = 0
      packed
    }
  }
}

/**
 * Staged rows with their verdicts. The arrays have an entry for each row.
 *
 * @param task
 *   the task attempt that evaluated the source for these rows
 * @param firstId
 *   the first row's id: its partition in the high bits, its position in the rest
 * @param ifMatched
 *   the write that happens if the row matches a target row
 * @param ifUnmatched
 *   the write that happens if it does not
 * @param write
 *   the write that the row is judged by, or `Write.Unknown` while that needs a join
 * @param failures
 *   the rules that the row breaks, or null. While `write` is unknown they are [[Inspector]]'s
 *   codes, for every write.
 */
final case class Batch(
    task: Long,
    firstId: Long,
    input: PackedRows,
    tokens: PackedRows,
    ifMatched: Array[Short],
    ifUnmatched: Array[Short],
    write: Array[Short],
    failures: Array[Array[Int]])
    extends KnownSize {
  def size: Int = write.length

  // Spark asks again and again.
  override lazy val estimatedSize: Long = {
    var bytes = input.sizeInBytes.toLong + tokens.sizeInBytes + Batch.BytesBesideRow * size
    var i = 0
    while (i < size) {
      if (failures(i) != null) bytes += 16L + 4 * failures(i).length
      i += 1
    }
    bytes
  }
}

object Batch {
  final val MaxRows = 2048

  // Java serialization holds on to a hundred objects at a time.
  final val MaxBytes = 256 * 1024

  final val PartitionShift = 40

  // Two offsets, three writes and a reference.
  private final val BytesBesideRow = 22
}
