package dev.weir.spark.stage

import scala.collection.mutable
import scala.util.control.NonFatal

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.delta.sources.DeltaSQLConf
import org.apache.spark.storage.StorageLevel

/** Where staged rows are kept, and for how long. */
object Checkpoints {

  /**
   * Delta keeps a merge's source on disk, to spare the garbage collector its rows. A batch is a few
   * arrays, and stays in memory while there is room. Delta's settings hold if they were set, and
   * after a loss, when they replicate.
   */
  def storage(spark: SparkSession, attempt: Int): StorageLevel = {
    val conf = spark.sessionState.conf
    val first = DeltaSQLConf.MERGE_MATERIALIZE_SOURCE_RDD_STORAGE_LEVEL
    val retry = DeltaSQLConf.MERGE_MATERIALIZE_SOURCE_RDD_STORAGE_LEVEL_RETRY
    if (attempt == 1 && !conf.contains(first.key)) StorageLevel.MEMORY_AND_DISK
    else StorageLevel.fromString(conf.getConf(if (attempt == 1) first else retry))
  }

  /** Runs `body`, with its attempt's number, again if it loses a block of its checkpoints. */
  def retrying[T](spark: SparkSession)(body: (Int, RDD[_] => Unit) => T): T = {
    val attempts =
      spark.sessionState.conf.getConf(DeltaSQLConf.MERGE_MATERIALIZE_SOURCE_MAX_ATTEMPTS)
    def attempt(number: Int): T =
      try releasing(body(number, _))
      catch {
        case NonFatal(error) if number < attempts && isLostBlock(error) => attempt(number + 1)
      }
    attempt(1)
  }

  private def isLostBlock(error: Throwable): Boolean =
    error != null && (String
      .valueOf(error.getMessage)
      .contains("Checkpoint block rdd_") || isLostBlock(error.getCause))

  /** Releases, when `body` ends, the checkpoints that it hands to its argument. */
  def releasing[T](body: (RDD[_] => Unit) => T): T = {
    val kept = mutable.Buffer.empty[RDD[_]]
    try body(rows => kept += rows)
    finally kept.foreach(_.unpersist())
  }
}
