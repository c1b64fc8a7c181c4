package io.flotilla.node.kafka.wire;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/** The wire layer on a real socket, with the test in the place of the handlers. */
final class ScriptedServer implements AutoCloseable {
  /** A request that has started. The test completes its reply. */
  record Started(ApiKeys api, byte[] records, CompletableFuture<ApiMessage> reply) {}

  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final BlockingQueue<Started> started = new LinkedBlockingQueue<>();
  private final SocketAddress address;

  ScriptedServer(RequestMemory memory, Duration maxIdle) {
    address =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOCATOR, allocator)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    Connection.serve(channel, memory, maxIdle, client -> new Recorder());
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), 0)
            .syncUninterruptibly()
            .channel()
            .localAddress();
  }

  Socket connect() throws IOException {
    Socket socket = new Socket();
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(20_000);
    socket.connect(address);
    return socket;
  }

  /** The next request to start. */
  Started next() throws InterruptedException {
    return requireNonNull(started.poll(20, SECONDS), "no request started");
  }

  void assertNothingStarts() {
    await().during(Duration.ofMillis(200)).until(started::isEmpty);
  }

  long bufferBytes() {
    return allocator.metric().usedDirectMemory();
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }

  private final class Recorder implements Service {
    @Override
    public boolean serves(ApiKeys api, short version) {
      return true;
    }

    @Override
    public CompletableFuture<ApiMessage> serve(Request request) {
      ByteBuf records = Unpooled.EMPTY_BUFFER;
      if (request.body() instanceof ProduceRequestData produce) {
        records =
            request.retainRecords(
                produce.topicData().iterator().next().partitionData().get(0).records());
      }
      Started next =
          new Started(request.api(), ByteBufUtil.getBytes(records), new CompletableFuture<>());
      records.release();
      started.add(next);
      return next.reply();
    }

    @Override
    public void stopWaiting() {}

    @Override
    public void close() {}
  }
}
