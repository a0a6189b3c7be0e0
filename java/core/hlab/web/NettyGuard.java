package hlab.web;

import hlab.agent.Visitors;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.charset.StandardCharsets;

/** The agent puts this before the DataNode's WebHDFS. Its other pages are Jetty's. */
public final class NettyGuard extends Visitors {
  private final HttpRequest request;

  private NettyGuard(HttpRequest request) {
    this.request = request;
  }

  public static boolean admits(ChannelHandlerContext channel, HttpRequest request) {
    String refusal =
        new NettyGuard(request).refusal(request.method().name(), request.uri().contains("?"));
    if (refusal == null) {
      if (!request.headers().contains("Expect")) {
        String encoder = channel.pipeline().context(HttpResponseEncoder.class).name();
        channel.pipeline().addAfter(encoder, null, new NoContinue());
      }
      return true;
    }
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.FORBIDDEN,
            Unpooled.copiedBuffer(refusal, StandardCharsets.US_ASCII));
    for (String[] header : REFUSAL_HEADERS) {
      response.headers().set(header[0], header[1]);
    }
    response.headers().set("Connection", "close");
    channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    return false;
  }

  /** Hadoop says 100 Continue to every upload. nginx takes that for the answer, and stops sending. */
  private static final class NoContinue extends ChannelOutboundHandlerAdapter {
    @Override
    public void write(ChannelHandlerContext channel, Object message, ChannelPromise promise) {
      if (message instanceof FullHttpResponse
          && ((FullHttpResponse) message).status().equals(HttpResponseStatus.CONTINUE)) {
        promise.setSuccess();
      } else {
        channel.write(message, promise);
      }
    }
  }

  @Override
  protected String header(String name) {
    return request.headers().get(name);
  }
}
