package dev.weir.spark.table

import java.io.{ByteArrayOutputStream, FileNotFoundException, IOException}
import java.util.UUID

import scala.util.control.NonFatal

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.Path
import org.apache.hadoop.io.IOUtils
import org.apache.spark.sql.SparkSession

import dev.weir.spark.{ErrorClass, Log, Settings}

final class ContractFile(val location: String, val bytes: Array[Byte])

/**
 * Finds a table's contract in `spark.weir.store`, or during an outage in the table's own folder.
 */
final class ContractStore(spark: SparkSession, table: GovernedTable, id: String) {
  if (id.isEmpty || id.startsWith(".") || id.exists("/\\:".contains(_))) {
    throw ErrorClass.InvalidSetting(
      s"The contract of ${table.name} must be an id, such as main.silver.customers, not '$id'.")
  }

  private val fileName = s"$id.odcs.yaml"
  private val lastGood = new Path(new Path(table.log.dataPath, "_weir"), fileName)
  private val conf: Configuration = table.log.newDeltaHadoopConf()

  def load(): ContractFile = {
    val store =
      new Settings(spark).store.getOrElse(throw unavailable(s"${Settings.Store} is not set"))
    try {
      if (!WeirServer.isUrl(store)) fetch(new Path(store))
      else
        ContractServer
          .fetch(new WeirServer(spark, conf, Settings.Store, store), id)
          .fold(why => throw unavailable(why), identity)
    } catch {
      case outage: IOException =>
        val cause = s"the store cannot be read (${outage.getMessage})"
        val copy = read(lastGood).getOrElse(throw unavailable(cause))
        Log.warn(
          "store_unreachable",
          table.name,
          s"Using the last good contract, $lastGood: $cause.")
        copy
    }
  }

  /** Keeps a contract that has governed a write, for [[load]] to fall back on. */
  def remember(file: ContractFile): Unit =
    try {
      if (!read(lastGood).exists(_.bytes.sameElements(file.bytes))) {
        val fs = lastGood.getFileSystem(conf)
        val partial = lastGood.suffix(s".${UUID.randomUUID}.tmp")
        val out = fs.create(partial)
        try out.write(file.bytes)
        finally out.close()
        fs.delete(lastGood, false)
        if (!fs.rename(partial, lastGood)) fs.delete(partial, false)
      }
    } catch {
      case NonFatal(error) => Log.warn("contract_not_kept", table.name, s"$lastGood: $error")
    }

  private def fetch(store: Path): ContractFile = {
    val places = Seq(new Path(new Path(store, "contracts"), fileName), new Path(store, fileName))
    read(places.head).orElse(read(places.last)).getOrElse {
      // A store that answers without the contract has withdrawn it. That is no outage.
      store.getFileSystem(conf).getFileStatus(store)
      throw unavailable(s"there is no ${places.mkString(" or ")}")
    }
  }

  private def read(path: Path): Option[ContractFile] =
    try {
      // Past Hadoop's .crc files, which an editor or Git leaves stale.
      val fs = path.getFileSystem(conf) match {
        case local: org.apache.hadoop.fs.ChecksumFileSystem => local.getRawFileSystem
        case other => other
      }
      val bytes = new ByteArrayOutputStream
      IOUtils.copyBytes(fs.open(path), bytes, 65536, true)
      Some(new ContractFile(path.toString, bytes.toByteArray))
    } catch { case _: FileNotFoundException => None }

  private def unavailable(cause: String): Exception =
    ErrorClass.ContractUnavailable(s"${table.name} is governed by the contract $id, but $cause.")
}
