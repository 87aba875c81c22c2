package org.apache.spark.sql.weir

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{classic, DataFrame, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Statistics}
import org.apache.spark.sql.execution.LogicalRDD

/** What the shims of Spark 4 share: since then, only a session's `classic` class takes plans. */
trait ClassicSessions {
  def frame(spark: SparkSession, plan: LogicalPlan): DataFrame =
    classic.Dataset.ofRows(session(spark), plan)

  def relation(
      spark: SparkSession,
      output: Seq[Attribute],
      rows: RDD[InternalRow],
      stats: Statistics): LogicalPlan =
    LogicalRDD(output, rows)(session(spark), Some(stats))

  def copyOf(spark: SparkSession): SparkSession = session(spark).cloneSession()

  private def session(spark: SparkSession): classic.SparkSession =
    spark.asInstanceOf[classic.SparkSession]
}
