package dev.weir.spark.report

import java.io.IOException
import java.nio.charset.StandardCharsets.UTF_8
import java.util.concurrent.{ArrayBlockingQueue, ConcurrentHashMap, ThreadPoolExecutor}
import java.util.concurrent.RejectedExecutionException
import java.util.concurrent.TimeUnit.{MILLISECONDS, SECONDS}

import scala.util.{Failure, Success, Try}

import com.fasterxml.jackson.databind.node.ObjectNode

import dev.weir.spark.{Log, WeirException}
import dev.weir.spark.table.WeirServer

/** Posts reports of writes from a thread of its own, so that no write waits for a server. */
object Courier {
  private val MostWaiting = 1000
  private val RetryAfterMs = Seq(1000L, 5000L)
  private val ExitGraceMs = 2000L
  private val QuietMs = 600000L

  private val lastWarned = new ConcurrentHashMap[String, java.lang.Long]

  private lazy val worker: ThreadPoolExecutor = {
    val pool = new ThreadPoolExecutor(
      1,
      1,
      0,
      SECONDS,
      new ArrayBlockingQueue[Runnable](MostWaiting),
      (task: Runnable) => {
        val thread = new Thread(task, "weir-reports")
        thread.setDaemon(true)
        thread
      }
    )
    // A job often ends right after its last write.
    sys.addShutdownHook {
      pool.shutdown()
      pool.awaitTermination(ExitGraceMs, MILLISECONDS)
    }
    pool
  }

  /**
   * Returns at once. A report that cannot be delivered is dropped; the audit table has the write.
   */
  def send(server: WeirServer, table: String, report: ObjectNode): Unit =
    try worker.execute(() => deliver(server, table, report.toString.getBytes(UTF_8), RetryAfterMs))
    catch { case _: RejectedExecutionException => warn(table, "too many wait to be sent") }

  private def deliver(
      server: WeirServer,
      table: String,
      body: Array[Byte],
      waits: Seq[Long]): Unit =
    Try(post(server, body)) match {
      case Success(200) =>
      case Success(401 | 403) => warn(table, s"${server.base} wants an editor's token")
      case Success(status) => warn(table, s"${server.base} answers HTTP $status")
      case Failure(_: IOException) if waits.nonEmpty =>
        Thread.sleep(waits.head)
        deliver(server, table, body, waits.tail)
      case Failure(own: WeirException) => warn(table, own.getMessage)
      case Failure(error) => warn(table, s"${server.base}: ${error.getClass.getSimpleName}")
    }

  private def post(server: WeirServer, body: Array[Byte]): Int = {
    val connection = server.connect("writes")
    try {
      connection.setRequestProperty("Content-Type", "application/json")
      connection.setDoOutput(true)
      connection.getOutputStream.write(body)
      val status = connection.getResponseCode
      if (WeirServer.isOutage(status)) throw new IOException(s"HTTP $status")
      status
    } finally connection.disconnect()
  }

  /** Once in a while for each cause, since a stream may write every second. */
  private def warn(table: String, why: String): Unit = {
    val now = System.currentTimeMillis()
    if (now - lastWarned.getOrDefault(why, 0L) > QuietMs) {
      lastWarned.put(why, now)
      Log.warn("write_not_reported", table, s"A report of a write was dropped: $why.")
    }
  }
}
