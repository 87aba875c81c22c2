package org.apache.spark.sql.weir

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{classic, DataFrame, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Statistics}
import org.apache.spark.sql.delta.{DeltaTransaction, Snapshot}
import org.apache.spark.sql.delta.actions.Action
import org.apache.spark.sql.delta.hooks.PostCommitHook
import org.apache.spark.sql.execution.LogicalRDD

/** All that differs between Spark lines, for Spark 4.0. */
object Shim {
  final val Jar = "weir-spark-4.0_2.13"

  /** Spark/Delta/Scala. */
  final val Pairs = "4.0/4.0/2.13"

  def frame(spark: SparkSession, plan: LogicalPlan): DataFrame =
    classic.Dataset.ofRows(session(spark), plan)

  def relation(
      spark: SparkSession,
      output: Seq[Attribute],
      rows: RDD[InternalRow],
      stats: Statistics): LogicalPlan =
    LogicalRDD(output, rows)(session(spark), Some(stats))

  def copyOf(spark: SparkSession): SparkSession = session(spark).cloneSession()

  def onCommit(record: Long => Unit): PostCommitHook = new PostCommitHook {
    override val name: String = "Weir"
    override def run(
        spark: SparkSession,
        txn: DeltaTransaction,
        committedVersion: Long,
        postCommitSnapshot: Snapshot,
        committedActions: Iterator[Action]): Unit = record(committedVersion)
  }

  private def session(spark: SparkSession): classic.SparkSession =
    spark.asInstanceOf[classic.SparkSession]
}
