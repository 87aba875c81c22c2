import java.net.InetSocketAddress;
import org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.events.EventCleanerTask;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's metastore on loopback, in memory. Its first line of output is its port. */
public class HiveMetastore {
  public static void main(String[] arguments) {
    try {
      serve(arguments[0]);
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1); // Hive's threads would keep it alive
    }
  }

  private static void serve(String folder) throws Exception {
    var conf = MetastoreConf.newMetastoreConf();
    conf.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:m;create=true");
    conf.set("datanucleus.schema.autoCreateAll", "true");
    conf.set("metastore.schema.verification", "false");
    conf.set("metastore.warehouse.dir", "file:" + folder);
    conf.set("metastore.expression.proxy", DefaultPartitionExpressionProxy.class.getName());
    conf.set("metastore.task.threads.always", EventCleanerTask.class.getName());
    var handler =
        RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
    var socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
    System.out.println(socket.getServerSocket().getLocalPort());
    var options = new TThreadPoolServer.Args(socket);
    new TThreadPoolServer(options.processor(new TSetIpAddressProcessor<>(handler))).serve();
  }
}
