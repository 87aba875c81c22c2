package org.apache.spark.sql.weir

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.delta.CommittedTransaction
import org.apache.spark.sql.delta.hooks.PostCommitHook

/** All that differs between Spark lines, for Spark 4.2. */
object Shim extends ClassicSessions {
  final val Jar = "weir-spark-4_2.13"

  /** Spark/Delta/Scala. */
  final val Pairs = "4.2/4.4/2.13"

  def onCommit(record: Long => Unit): PostCommitHook = new PostCommitHook {
    override val name: String = "Weir"
    override def run(spark: SparkSession, txn: CommittedTransaction): Unit =
      record(txn.committedVersion)
  }
}
