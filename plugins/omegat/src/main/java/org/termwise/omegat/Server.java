package org.termwise.omegat;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.TimeUnit;
import org.termwise.v1.File;
import org.termwise.v1.HasFileRequest;
import org.termwise.v1.TermwiseGrpc;
import org.termwise.v1.UploadRequest;

/** The connection. Beyond this machine it always has TLS. */
final class Server {
    private static final int PIECE = 1 << 20;
    // Long enough for a model to load, or a large memory to be imported.
    private static final int MINUTES = 15;

    private final ManagedChannel connection;
    private final Channel channel;

    Server(Settings settings) throws IOException {
        boolean isLocal = settings.address.matches("(?i)(localhost|127(\\.\\d+){3}|\\[::1\\]):\\d+");
        ChannelCredentials credentials = isLocal ? InsecureChannelCredentials.create() : TlsChannelCredentials.create();
        if (!settings.certificate.isEmpty()) {
            credentials = TlsChannelCredentials.newBuilder()
                    .trustManager(new java.io.File(settings.certificate))
                    .build();
        }
        connection = OkHttpChannelBuilder.forTarget("dns:///" + settings.address, credentials)
                .proxyDetector(address -> null) // a proxy would see the text
                .build();
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + settings.token);
        channel = ClientInterceptors.intercept(connection, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    /** After a failure gRPC would wait before it tries again, though the server may be back. */
    private Channel ready() {
        if (connection.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            connection.enterIdle();
        }
        return channel;
    }

    TermwiseGrpc.TermwiseBlockingStub now() {
        return TermwiseGrpc.newBlockingStub(ready()).withDeadlineAfter(MINUTES, TimeUnit.MINUTES);
    }

    TermwiseGrpc.TermwiseFutureStub later() {
        return TermwiseGrpc.newFutureStub(ready()).withDeadlineAfter(MINUTES, TimeUnit.MINUTES);
    }

    /** Uploads a file, unless the server has it. */
    File handOver(Path path, String name) throws IOException, InterruptedException {
        MessageDigest digest = sha256();
        byte[] piece = new byte[PIECE];
        try (InputStream stream = Files.newInputStream(path)) {
            for (int size; (size = stream.read(piece)) > 0; ) {
                digest.update(piece, 0, size);
            }
        }
        String hash = hex(digest);
        if (now().hasFile(HasFileRequest.newBuilder().setSha256(hash).build()).getPresent()) {
            return File.newBuilder().setSha256(hash).setName(name).build();
        }
        BlockingClientCall<UploadRequest, File> call =
                ClientCalls.blockingClientStreamingCall(channel, TermwiseGrpc.getUploadMethod(), CallOptions.DEFAULT);
        try (InputStream stream = Files.newInputStream(path)) {
            call.write(UploadRequest.newBuilder().setName(name).build());
            for (int size; (size = stream.read(piece)) > 0; ) {
                call.write(UploadRequest.newBuilder().setData(ByteString.copyFrom(piece, 0, size)).build());
            }
            call.halfClose();
            return call.read();
        } catch (StatusException failure) {
            throw failure.getStatus().asRuntimeException();
        } catch (IOException | InterruptedException failure) {
            call.cancel("the file was not read to its end", null);
            throw failure;
        }
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static String hex(MessageDigest digest) {
        return String.format("%064x", new BigInteger(1, digest.digest()));
    }

    void close() {
        connection.shutdown();
    }
}
