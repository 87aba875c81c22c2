package org.apache.spark.sql.weir

import org.apache.hadoop.conf.Configuration
import org.apache.spark.SparkEnv
import org.apache.spark.deploy.SparkHadoopUtil
import org.apache.spark.errors.SparkCoreErrors
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.optimizer.EliminateResolvedHint
import org.apache.spark.sql.catalyst.plans.logical.{HintInfo, LogicalPlan}
import org.apache.spark.sql.execution.QueryExecution
import org.apache.spark.sql.types.DataType
import org.apache.spark.storage.RDDBlockId

/** The parts of Spark that are private to its packages. */
object SparkInternals {

  /** This process's Hadoop configuration, on the driver or an executor. */
  def hadoopConf(): Configuration = SparkHadoopUtil.get.newConfiguration(SparkEnv.get.conf)

  /** The error on which Delta runs a merge again. */
  def lostCheckpointBlock(rdd: Int, partition: Int): Throwable =
    SparkCoreErrors.checkpointRDDBlockIdNotFoundError(RDDBlockId(rdd, partition))

  /** The hints that apply to `plan` as a whole, outermost first. */
  def hintsOf(plan: LogicalPlan): Seq[HintInfo] =
    EliminateResolvedHint.extractHintsFromPlan(plan)._2

  def nullable(dataType: DataType): DataType = dataType.asNullable

  /** The micro-batch whose `foreachBatch` function is running on this thread. */
  def currentMicroBatch(spark: SparkSession): Option[QueryExecution] = for {
    id <- Option(spark.sparkContext.getLocalProperty("sql.streaming.queryId"))
    query <- Option(spark.sharedState.activeStreamingQueries.get(java.util.UUID.fromString(id)))
    // By name, because the class moved between packages in Spark 4.1.
    execution <- Option(query.getClass.getMethod("lastExecution").invoke(query))
  } yield execution.asInstanceOf[QueryExecution]
}
