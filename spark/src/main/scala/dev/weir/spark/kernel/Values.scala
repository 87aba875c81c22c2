package dev.weir.spark.kernel

import java.util.Arrays

import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.types.UTF8String

/** A flat column on its way to the kernel, with the row that each value came from. Reusable. */
final class Values {
  private[kernel] var nulls = new Array[Byte](16)
  private[kernel] var offsets = new Array[Int](17)
  private[kernel] var data = new Array[Byte](256)
  private var rows = new Array[Int](16)
  private var size = 0

  /** The row that the next values belong to. */
  var currentRow: Int = 0

  def count: Int = size
  def rowOf(index: Int): Int = rows(index)
  def clear(): Unit = size = 0

  /** A NULL takes `width` bytes too, so that fixed-width values keep their places. */
  def addNull(width: Int): Unit = reserve(width, isNull = true)
  def addPresent(): Unit = reserve(0)

  def addLong(value: Long): Unit = {
    val at = reserve(8)
    putLong(at, value)
  }

  def addInt128(low: Long, high: Long): Unit = {
    val at = reserve(16)
    putLong(at, low)
    putLong(at + 8, high)
  }

  def addString(value: UTF8String): Unit = {
    val at = reserve(value.numBytes)
    Values.copy(value.getBaseObject, value.getBaseOffset, data, at, value.numBytes)
  }

  private def putLong(at: Int, value: Long): Unit =
    Platform.putLong(data, Platform.BYTE_ARRAY_OFFSET.toLong + at, value)

  /** Makes room for one value, which may replace `data`, and returns its index there. */
  private def reserve(bytes: Int, isNull: Boolean = false): Int = {
    if (size == nulls.length) {
      nulls = Arrays.copyOf(nulls, 2 * size)
      rows = Arrays.copyOf(rows, 2 * size)
      offsets = Arrays.copyOf(offsets, 2 * size + 1)
    }
    val start = offsets(size)
    val end = Math.addExact(start, bytes)
    if (end > data.length) data = Arrays.copyOf(data, Math.max(end, 2 * data.length))
    nulls(size) = if (isNull) 1 else 0
    rows(size) = currentRow
    size += 1
    offsets(size) = end
    start
  }
}

object Values {

  /** From one of Spark's addresses. For a few bytes, Spark's own copy takes far longer. */
  def copy(base: AnyRef, address: Long, to: Array[Byte], at: Int, length: Int): Unit = base match {
    case from: Array[Byte] =>
      System.arraycopy(from, (address - Platform.BYTE_ARRAY_OFFSET).toInt, to, at, length)
    case _ =>
      Platform.copyMemory(base, address, to, Platform.BYTE_ARRAY_OFFSET.toLong + at, length.toLong)
  }
}

/** The kernel's answer for a column: `count + 1` offsets, then the bytes that they divide. */
final class Strings private[kernel] (count: Int, packed: Array[Byte]) extends Iterator[UTF8String] {
  private var index = 0

  override def hasNext: Boolean = index < count

  override def next(): UTF8String = {
    if (!hasNext) throw new NoSuchElementException
    val start = offset(index)
    index += 1
    UTF8String.fromBytes(packed, 4 * (count + 1) + start, offset(index) - start)
  }

  private def offset(i: Int): Int = Platform.getInt(packed, Platform.BYTE_ARRAY_OFFSET + 4L * i)
}
