package dev.weir.spark.table

import java.io.IOException
import java.net.URLEncoder
import java.nio.charset.StandardCharsets.UTF_8

import com.fasterxml.jackson.databind.ObjectMapper

/** The contracts that `weir serve` has. */
object ContractServer {
  private val mapper = new ObjectMapper

  /** The contract, or why the server withholds it. An outage is an IOException. */
  def fetch(server: WeirServer, id: String): Either[String, ContractFile] = {
    val route = s"contracts/${URLEncoder.encode(id, "UTF-8").replace("+", "%20")}"
    val address = server.address(route)
    val connection = server.connect(route)
    try {
      connection.getResponseCode match {
        case 200 =>
          val reply = Option(mapper.readTree(connection.getInputStream))
          val text = reply.flatMap(tree => Option(tree.path("contract").textValue))
          text
            .map(contract => new ContractFile(address, contract.getBytes(UTF_8)))
            .toRight(s"${server.base} does not answer as a Weir server does")
        case 401 | 403 => Left(server.refusal)
        case 404 => Left(s"there is no $address")
        case status if !WeirServer.isOutage(status) => Left(s"$address answers HTTP $status")
        case status => throw new IOException(s"$address answers HTTP $status")
      }
    } finally connection.disconnect()
  }
}
