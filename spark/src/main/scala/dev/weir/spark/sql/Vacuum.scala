package dev.weir.spark.sql

import org.apache.spark.sql.delta.{DeltaConfigs, Snapshot}
import org.apache.spark.sql.functions.col

/** What Delta still keeps of rows that are gone from a table's current version. */
private[sql] object Vacuum {

  /** @param name the table as SQL names it */
  def advice(name: String, snapshot: Snapshot, what: String): String = {
    val metadata = snapshot.metadata
    val removed = snapshot.tombstones.count()
    val hidden = snapshot.allFiles.where(col("deletionVector").isNotNull).count()
    val purge =
      if (hidden == 0) ""
      else s"REORG TABLE $name APPLY (PURGE), for $hidden files with deletion vectors, then "
    val changes =
      if (DeltaConfigs.CHANGE_DATA_FEED.fromMetaData(metadata)) ", and its change feed," else ""
    val (files, log) = (
      DeltaConfigs.TOMBSTONE_RETENTION.fromMetaData(metadata),
      DeltaConfigs.LOG_RETENTION.fromMetaData(metadata))
    s"$removed old files of $name$changes may still hold $what. Run ${purge}VACUUM $name once they are $files old. " +
      s"File statistics stay in its log for $log."
  }
}
