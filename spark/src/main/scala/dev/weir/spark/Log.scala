package dev.weir.spark

import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.databind.node.ObjectNode
import org.slf4j.LoggerFactory

/** Weir logs to `dev.weir`, one JSON object to a line, each with an `event`. */
object Log {
  private val logger = LoggerFactory.getLogger("dev.weir")
  private val mapper = new ObjectMapper

  def event(name: String): ObjectNode = mapper.createObjectNode().put("event", name)

  def info(event: ObjectNode): Unit = logger.info(event.toString)
  def warn(event: ObjectNode): Unit = logger.warn(event.toString)

  def warn(name: String, table: String, message: String): Unit =
    warn(event(name).put("table", table).put("message", message))
}
