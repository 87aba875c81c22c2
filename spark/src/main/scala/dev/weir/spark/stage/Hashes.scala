package dev.weir.spark.stage

import scala.collection.mutable.ArrayBuilder

import org.apache.spark.HashPartitioner
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow

/** Finds equal 64-bit hashes. They travel as arrays, which costs far less than grouping rows. */
private[stage] object Hashes {

  /** What one process takes: 16 MB, and its table. */
  private final val ShareSize = 2000000L

  /** `rows` has about `count` rows, each a hash. It shuffles only if there is more than a share. */
  def repeat(rows: RDD[InternalRow], count: Long): Boolean = {
    val shares = (count / ShareSize + 1).toInt
    val dealt = rows.mapPartitions(deal(_, shares))
    if (shares == 1) hasRepeats(dealt.values.collect())
    else
      dealt
        .partitionBy(new HashPartitioner(shares))
        .mapPartitions(share => Iterator(hasRepeats(share.map(_._2).toArray)))
        .reduce(_ || _)
  }

  private def deal(rows: Iterator[InternalRow], shares: Int): Iterator[(Int, Array[Long])] = {
    val hands = Array.fill(shares)(new ArrayBuilder.ofLong)
    while (rows.hasNext) {
      val hash = rows.next().getLong(0)
      // By the high bits, since the low ones pick a slot.
      hands((hash >>> 33).toInt % shares) += hash
    }
    hands.iterator.map(_.result()).zipWithIndex.map(_.swap)
  }

  /** Open addressing, in which zero is a free slot. It stands for one, at worst a false alarm. */
  private def hasRepeats(parts: Array[Array[Long]]): Boolean = {
    val slots = new Array[Long](Integer.highestOneBit(parts.map(_.length).sum + 1) * 4)
    val mask = slots.length - 1
    def isNew(hash: Long): Boolean = {
      var slot = hash.toInt & mask
      while (slots(slot) != 0 && slots(slot) != hash) slot = (slot + 1) & mask
      val wasFree = slots(slot) == 0
      slots(slot) = hash
      wasFree
    }
    parts.exists { part =>
      var i = 0
      while (i < part.length && isNew(if (part(i) == 0) 1 else part(i))) i += 1
      i < part.length
    }
  }
}
