package dev.weir.spark.report

import java.net.{HttpURLConnection, URI}
import java.nio.charset.StandardCharsets.UTF_8

import scala.util.control.NonFatal

import com.fasterxml.jackson.databind.node.{JsonNodeFactory, ObjectNode}

import dev.weir.spark.{Log, Settings}

/** Tells webhooks of a write that broke a rule or did not commit. It never fails the write. */
object Alerts {
  private val TimeoutMs = 5000

  def send(settings: Settings, record: AuditRecord): Unit = {
    settings.webhook.foreach(post("webhook", _, record.toJson, record))
    settings.slack.foreach(post("Slack", _, slack(record), record))
  }

  private def slack(record: AuditRecord): ObjectNode = {
    val headline = s"Weir: ${record.operation} on ${record.table} ${record.outcome}; " +
      s"${record.rowsFailed} of ${Broken.rows(record.rowsChecked)} failed the contract ${record.contract}."
    val details =
      if (record.outcome == "rejected") Nil
      else record.broken.map(b => s"- ${b.describe} (${b.rule.action.name})")
    val text = (headline +: (details ++ record.message)).mkString("\n")
    // Unescaped, a column named <!channel> would ring everybody's phone.
    val escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    JsonNodeFactory.instance.objectNode().put("text", escaped).put("mrkdwn", false)
  }

  private def post(kind: String, url: String, body: ObjectNode, record: AuditRecord): Unit = {
    // The URL is a secret, and exceptions quote it.
    def notSent(why: String) = Log.warn(
      "alert_not_sent",
      record.table,
      s"The $kind alert for write ${record.writeId} failed: $why.")
    try {
      val connection = new URI(url).toURL.openConnection().asInstanceOf[HttpURLConnection]
      try {
        connection.setConnectTimeout(TimeoutMs)
        connection.setReadTimeout(TimeoutMs)
        connection.setInstanceFollowRedirects(false)
        connection.setRequestProperty("Content-Type", "application/json")
        connection.setDoOutput(true)
        connection.getOutputStream.write(body.toString.getBytes(UTF_8))
        if (connection.getResponseCode / 100 != 2) notSent(s"HTTP ${connection.getResponseCode}")
      } finally connection.disconnect()
    } catch { case NonFatal(error) => notSent(error.getClass.getSimpleName) }
  }
}
