package dev.weir.spark.report

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.weir.Shim

/**
 * Weir's own statements run in a copy of the session, where they cannot take the job's `txnAppId`.
 */
object Housekeeping {
  def in[T](spark: SparkSession)(body: SparkSession => T): T = {
    val session = Shim.copyOf(spark)
    Seq("write.txnAppId", "write.txnVersion", "schema.autoMerge.enabled").foreach { key =>
      session.conf.unset(s"spark.databricks.delta.$key")
    }
    // A deletion vector would leave the deleted row in its file.
    Seq("delete", "merge").foreach { command =>
      session.conf.set(s"spark.databricks.delta.$command.deletionVectors.persistent", "false")
    }
    val active = SparkSession.getActiveSession
    SparkSession.setActiveSession(session)
    try body(session)
    finally active.fold(SparkSession.clearActiveSession())(SparkSession.setActiveSession)
  }
}
