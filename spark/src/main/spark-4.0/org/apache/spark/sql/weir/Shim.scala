package org.apache.spark.sql.weir

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.delta.{DeltaTransaction, Snapshot}
import org.apache.spark.sql.delta.actions.Action
import org.apache.spark.sql.delta.hooks.PostCommitHook

/** All that differs between Spark lines, for Spark 4.0. */
object Shim extends ClassicSessions {
  final val Jar = "weir-spark-4.0_2.13"

  /** Spark/Delta/Scala. */
  final val Pairs = "4.0/4.0/2.13"

  def onCommit(record: Long => Unit): PostCommitHook = new PostCommitHook {
    override val name: String = "Weir"
    override def run(
        spark: SparkSession,
        txn: DeltaTransaction,
        committedVersion: Long,
        postCommitSnapshot: Snapshot,
        committedActions: Iterator[Action]): Unit = record(committedVersion)
  }
}
