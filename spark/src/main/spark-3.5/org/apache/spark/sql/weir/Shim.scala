package org.apache.spark.sql.weir

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{DataFrame, Dataset, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Statistics}
import org.apache.spark.sql.delta.{OptimisticTransactionImpl, Snapshot}
import org.apache.spark.sql.delta.actions.Action
import org.apache.spark.sql.delta.hooks.PostCommitHook
import org.apache.spark.sql.execution.LogicalRDD

/** All that differs between Spark lines, for Spark 3.5. */
object Shim {
  final val Jar = "weir-spark-3.5_2.12"

  /** Spark/Delta/Scala. */
  final val Pairs = "3.5/3.3/2.12"

  def frame(spark: SparkSession, plan: LogicalPlan): DataFrame = Dataset.ofRows(spark, plan)

  def relation(
      spark: SparkSession,
      output: Seq[Attribute],
      rows: RDD[InternalRow],
      stats: Statistics): LogicalPlan =
    LogicalRDD(output, rows)(spark, Some(stats))

  def copyOf(spark: SparkSession): SparkSession = spark.cloneSession()

  def onCommit(record: Long => Unit): PostCommitHook = new PostCommitHook {
    override val name: String = "Weir"
    override def run(
        spark: SparkSession,
        txn: OptimisticTransactionImpl,
        committedVersion: Long,
        postCommitSnapshot: Snapshot,
        committedActions: Seq[Action]): Unit = record(committedVersion)
  }
}
